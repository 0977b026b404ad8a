#include "engine/Ring.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cudatidy::test {
namespace {

using enum Step::Kind;
using enum Step::Side;

std::vector<Step> producer(std::mt19937 &Random, int Lag) {
  const Step Acquire = {Wait, Empty, 1};
  switch (Random() % 5) {
  case 0:
    return {Acquire, {Store}, {Arrive}};
  case 1:
    return {
        Acquire, {Arrive, Full, 2}, {BulkLoad, Full, 0}, {BulkLoad, Full, 1}};
  case 2:
    return {Acquire, {Copy}, {ArriveOnCopies}};
  case 3:
    return {Acquire,
            {Copy},
            {Commit},
            {WaitGroups, Full, Lag},
            {Arrive, Full, 0, Lag}};
  default:
    return {{NamedSync, Empty, 1}, {Store}, {NamedArrive}};
  }
}

std::vector<Step> consumer(std::mt19937 &Random, int Lag, bool Named) {
  const Step Acquire = {Named ? NamedSync : Wait};
  Step Release = {Named ? NamedArrive : Arrive, Empty};
  if (Random() % 3 != 0)
    return {Acquire, {Load}, Release};
  Release.Lag = Lag;
  return {Acquire, {BulkStore}, {Commit}, {WaitGroups, Full, Lag}, Release};
}

/// The change may well be harmless, or be none.
void change(std::mt19937 &Random, Ring &Made) {
  std::vector<Step> &Steps = Random() % 2 == 0 ? Made.Produce : Made.Consume;
  const size_t Index = Random() % Steps.size();
  Step &Own = Steps[Index];
  const int By = Random() % 2 == 0 ? 1 : -1;
  switch (Random() % 6) {
  case 0:
    if (Own.Is >= Commit)
      Steps.erase(Steps.begin() + Index);
    break;
  case 1:
    std::swap(Own, Steps[(Index + 1) % Steps.size()]);
    break;
  case 2:
    Made.Counts[Own.Barrier] = std::max(Made.Counts[Own.Barrier] + By, 1);
    break;
  case 3:
    Own.Lag = std::clamp(Own.Lag + By, 0, Made.Stages);
    break;
  default:
    for (Step &Other : llvm::drop_begin(Steps, Index))
      if (Other.Is == Wait || Other.Is == WaitGroups ||
          (Other.Is == Arrive && Other.Value != 0)) {
        Other.Value = std::abs(Other.Value + By);
        break;
      }
  }
}

std::string textOf(const Ring &Made, const Step &S, bool Produces) {
  const std::string Barrier =
      S.Barrier == Full ? "at(&full[s])" : "at(&empty[s])";
  const std::string Named =
      formatv("\"r\"({0} + s), \"n\"({1})", S.Barrier == Full ? 1 : 8,
              32 * Made.Counts[S.Barrier]);
  auto Assembly = [](const llvm::Twine &Code, const llvm::Twine &Inputs = "") {
    return ("asm volatile(\"" + Code + "\" :: " + Inputs + " : \"memory\");")
        .str();
  };
  const std::string Leader = "if (lane == 0) ";
  switch (S.Is) {
  case Load:
    return "sum += slot[s][31 - lane];";
  case Store:
    return "slot[s][lane] = in[j * 32 + lane]; " +
           Assembly("fence.proxy.async;");
  case Copy:
    return Assembly("cp.async.ca.shared.global [%0], [%1], 4;",
                    R"("r"(at(&slot[s][lane])), "l"(in + j * 32 + lane))");
  case BulkLoad:
    return "__syncwarp(); " + Leader +
           Assembly(
               "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::"
               "bytes [%0], [%1], 64, [%2];",
               formatv(
                   R"("r"(at(&slot[s][{0}])), "l"(in + j * 32 + {0}), "r"({1}))",
                   16 * S.Value, Barrier));
  case BulkStore:
    return Leader +
           Assembly(
               "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 128;",
               R"("l"(out + 128 + (j * 3 + warp) * 32), "r"(at(slot[s])))");
  case Commit:
    return Assembly(Produces ? "cp.async.commit_group;"
                             : "cp.async.bulk.commit_group;");
  case WaitGroups:
    return Assembly(formatv("cp.async.{0} {1};",
                            Produces ? "wait_group" : "bulk.wait_group.read",
                            S.Value)) +
           " __syncwarp();";
  case Arrive:
    return (S.Value == 0
                ? ""
                : Leader +
                      Assembly(
                          formatv("mbarrier.expect_tx.shared.b64 [%0], {0};",
                                  64 * S.Value),
                          "\"r\"(" + Barrier + ")")) +
           (Made.OneLaneArrives ? "__syncwarp(); " + Leader : "") +
           Assembly("mbarrier.arrive.shared.b64 _, [%0];",
                    "\"r\"(" + Barrier + ")");
  case ArriveOnCopies:
    return Assembly("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];",
                    "\"r\"(" + Barrier + ")");
  case Wait:
    return Assembly(
        "{ .reg .pred p; L: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; "
        "@!p bra L; }",
        formatv(R"("r"({0}), "r"((lap + {1}) & 1))", Barrier, S.Value));
  case NamedArrive:
    return Assembly("bar.arrive %0, %1;", Named);
  default:
    return formatv("if (lap >= {0}) {1}", S.Value,
                   Assembly("bar.sync %0, %1;", Named));
  }
}

std::string loopOf(const Ring &Made, bool Produces) {
  std::string Text =
      formatv("for (int k = 0; k < items + {0}; ++k) {{\n", Made.Stages);
  for (const Step &S : Produces ? Made.Produce : Made.Consume)
    Text += S.Is == Commit || S.Is == WaitGroups
                ? textOf(Made, S, Produces) + "\n"
                : formatv("if (const int j = k - {0}, s = j % {1}, lap = j / "
                          "{1}; j >= 0 && j < items) {{ {2} }\n",
                          S.Lag, Made.Stages, textOf(Made, S, Produces))
                      .str();
  return Text + "}\n";
}

} // namespace

Ring Ring::random(std::mt19937 &Random, int Mistakes) {
  auto Below = [&](int Limit) { return static_cast<int>(Random() % Limit); };
  Ring Made = {.Stages = 1 + Below(3)};
  Made.Items = Made.Stages + Below(Made.Stages + 3);
  Made.Consumers = 1 + Below(2);
  // If both sides held a slot back, each would wait for the other.
  const int Lag = Below(Made.Stages);
  Made.Produce = producer(Random, Lag);
  const bool Named = Made.Produce.front().Is == NamedSync;
  Made.Consume = consumer(Random, Below(Made.Stages - Lag), Named);
  Made.Counts = Named ? std::array{Made.Consumers + 1, Made.Consumers + 1}
                      : std::array{1, Made.Consumers};
  Made.ConsumerFirst = Below(2) == 0;
  Made.ProducerIsLastWarp = Below(2) == 0;
  Made.OneLaneArrives =
      Below(2) == 0 && Made.Produce.back().Is != ArriveOnCopies;
  for (int I = 0; I < Mistakes; ++I)
    change(Random, Made);
  return Made;
}

std::string Ring::text(const std::string &Name) const {
  const int Lanes = OneLaneArrives ? 1 : 32;
  std::string Text =
      formatv(R"(__global__ void {0}(const int *in, int *out, int items) {{
__shared__ __align__(16) int slot[{1}][32];
__shared__ unsigned long long full[{1}], empty[{1}];
auto at = [](const void *p) {{ return (unsigned)__cvta_generic_to_shared(p); };
const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
if (threadIdx.x < {1}) {{
asm volatile("mbarrier.init.shared.b64 [%0], {2};" :: "r"(at(&full[lane])));
asm volatile("mbarrier.init.shared.b64 [%0], {3};" :: "r"(at(&empty[lane])));
}
__syncthreads();
int sum = 0;
)",
              Name, Stages, Lanes * Counts[Full], Lanes * Counts[Empty]);
  Text +=
      formatv("if (warp {0} {1}) {{\n{2}} else {{\n{3}}\n",
              ConsumerFirst ? "!=" : "==", ProducerIsLastWarp ? Consumers : 0,
              loopOf(*this, !ConsumerFirst), loopOf(*this, ConsumerFirst));
  return Text + formatv(R"(out[threadIdx.x] = sum;
}
void run_{0}() {{
int *in, *out;
cudaMalloc(&in, 8192);
cudaMalloc(&out, 8192);
{0}<<<1, {1}>>>(in, out, {2});
cudaFree(in);
cudaFree(out);
}
)",
                        Name, 32 * (Consumers + 1), Items)
                    .str();
}

} // namespace cudatidy::test
