// Thrust's algorithms and CUB's device-wide ones. Each records which side
// touches its ranges and runs its functors there, and is then an opaque call.
#include "evaluator/library/Summaries.h"
#include "frontend/CudaDecls.h"

using namespace clang;

namespace cudatidy {
namespace {

bool isNamed(const ClassTemplateSpecializationDecl *Class, StringRef Name) {
  return Class && Class->getName() == Name;
}

/// Whether \p Type is one of Thrust's wrappers of a device pointer.
bool wrapsDevicePointer(QualType Type) {
  const auto *Class = Type->isPointerType() ? nullptr : instanceOf(Type);
  return isNamed(Class, "device_ptr") ||
         (isNamed(Class, "normal_iterator") &&
          wrapsDevicePointer(Class->getTemplateArgs()[0].getAsType()));
}

/// The call operator of the project's functor \p Argument, if the device can
/// run it.
const FunctionDecl *callOperatorOf(const Expr *Argument) {
  if (!Argument || !Argument->getType()->isRecordType())
    return nullptr;
  auto Found = functionsBehind(*Argument);
  llvm::erase_if(Found, [](const FunctionDecl *F) {
    return !F->hasBody() || !F->isReferenced() ||
           executionOf(*F) == Execution::Host;
  });
  return Found.size() == 1 ? Found.front()->getDefinition() : nullptr;
}

/// The start of a range, which stands for all of it.
struct Start {
  Term Pointer;
  QualType Element;
  Access::Mode How;
  bool OnDevice;
};

bool isOutput(const Call &C, const ParmVarDecl &Parameter) {
  const StringRef Name = Parameter.getName();
  return Name.contains("result") || Name.contains("out") ||
         Name.contains("storage") ||
         llvm::any_of(std::array{"sort", "fill", "sequence", "generate",
                                 "tabulate", "reverse", "remove", "unique"},
                      [&](StringRef Verb) { return nameOf(C) == Verb; });
}

std::vector<Start> rangesOf(Evaluator &E, const Call &C, bool DevicePolicy) {
  std::vector<Start> Ranges;
  for (const auto [I, Parameter] : llvm::enumerate(C.Callee->parameters())) {
    const QualType Type = Parameter->getType();
    const bool Wrapped = wrapsDevicePointer(Type);
    if ((!Wrapped && !Type->isObjectPointerType()) ||
        Parameter->getName().contains("last") ||
        Parameter->getName().contains("stream"))
      continue;
    const Term Pointer =
        Wrapped ? E.peek({C.Values[I]}, Scalar::pointer()) : C.Values[I];
    // A null pointer leaves an optional range out, or goes with an empty one.
    if (!Pointer.isFalse())
      Ranges.push_back(
          {Pointer, E.context().CharTy,
           isOutput(C, *Parameter) ? Access::Mode::Write : Access::Mode::Read,
           Wrapped || DevicePolicy});
  }
  return Ranges;
}

void touch(Evaluator &E, const Call &C, ArrayRef<Start> Ranges) {
  for (const Start &R : Ranges)
    if (R.OnDevice == E.onDevice())
      E.access({R.Pointer}, R.How, R.Element, C.Site);
}

DeviceCall &runOnDevice(Evaluator &E, Call &C, ArrayRef<Start> Ranges) {
  auto &Event = E.emit<DeviceCall>(C.Site);
  Event.Callee = C.Callee;
  E.runAlgorithm(Event, [&] {
    touch(E, C, Ranges);
    for (const auto [Argument, Value] : llvm::zip(C.Arguments, C.Values))
      if (const FunctionDecl *Operator = callOperatorOf(Argument))
        E.callFunctor(*Operator, Value);
  });
  return Event;
}

bool thrustAlgorithm(Evaluator &E, Call &C) {
  if (E.onDevice())
    return false;
  SmallVector<QualType, 2> Policies;
  for (const ParmVarDecl *Parameter : C.Callee->parameters())
    if (const auto *Class = instanceOf(Parameter->getType());
        isNamed(Class, "execution_policy_base"))
      Policies.push_back(Class->getTemplateArgs()[0].getAsType());
  if (Policies.size() > 1)
    return false;
  const bool DevicePolicy =
      !Policies.empty() &&
      StringRef(Policies.front().getAsString()).contains("cuda_cub");
  const std::vector<Start> Ranges = rangesOf(E, C, DevicePolicy);
  // Iterators that are not followed, such as a counting one, choose the side
  // too.
  const bool AllPlain =
      llvm::all_of(C.Callee->parameters(), [](const ParmVarDecl *P) {
        return !P->getName().contains("first") || P->getType()->isPointerType();
      });
  if (DevicePolicy || llvm::any_of(Ranges, std::mem_fn(&Start::OnDevice)))
    runOnDevice(E, C, Ranges);
  if (AllPlain || !Policies.empty() || nameOf(C).starts_with("copy"))
    touch(E, C, Ranges);
  return false;
}

/// With null storage it only says how much it needs.
bool cubAlgorithm(Evaluator &E, Call &C) {
  if (E.onDevice() ||
      !C.Callee->getParamDecl(0)->getType()->isVoidPointerType() ||
      !C.Callee->getParamDecl(1)->getType()->isLValueReferenceType())
    return false;
  const Term Storage = chosen(C.Values[0], E.guard());
  const Term Claimed = E.peek({C.Values[1]}, Scalar::size());
  if (Storage.isFalse()) {
    auto &Event = E.emit<DeviceCall>(C.Site);
    Event.Callee = C.Callee;
    Event.Storage = Storage;
    Event.StorageBytes =
        E.pool().input({1, std::numeric_limits<int32_t>::max()});
    E.poke({C.Values[1]}, Event.StorageBytes, Scalar::size());
    C.Result = E.pool().constant(0);
    return true;
  }
  const Object *Given = soleObject(Storage);
  if (!Given || Given->Where == Space::Unknown)
    return false;
  DeviceCall &Event = runOnDevice(E, C, rangesOf(E, C, /*DevicePolicy=*/true));
  Event.Storage = Storage;
  Event.StorageBytes = Claimed;
  E.opaque(C);
  E.poke({C.Values[1]}, Claimed, Scalar::size());
  return true;
}

constexpr auto Entries = std::to_array<SummaryEntry>({
    {"thrust::adjacent_difference thrust::all_of thrust::any_of thrust::copy "
     "thrust::copy_if thrust::copy_n thrust::count thrust::count_if "
     "thrust::equal thrust::exclusive_scan thrust::exclusive_scan_by_key "
     "thrust::fill thrust::fill_n thrust::find thrust::find_if "
     "thrust::for_each thrust::for_each_n thrust::gather thrust::generate "
     "thrust::inclusive_scan thrust::inclusive_scan_by_key "
     "thrust::inner_product thrust::is_sorted thrust::lower_bound "
     "thrust::max_element thrust::merge thrust::min_element "
     "thrust::minmax_element thrust::none_of thrust::partition thrust::reduce "
     "thrust::reduce_by_key thrust::remove thrust::remove_if thrust::replace "
     "thrust::replace_if thrust::reverse thrust::scatter thrust::sequence "
     "thrust::sort thrust::sort_by_key thrust::stable_sort "
     "thrust::stable_sort_by_key thrust::tabulate thrust::transform "
     "thrust::transform_if thrust::transform_reduce thrust::unique "
     "thrust::unique_by_key thrust::upper_bound",
     2, thrustAlgorithm},
    {"cub::DeviceAdjacentDifference::* cub::DeviceHistogram::* "
     "cub::DeviceMergeSort::* cub::DevicePartition::* cub::DeviceRadixSort::* "
     "cub::DeviceReduce::* cub::DeviceRunLengthEncode::* cub::DeviceScan::* "
     "cub::DeviceSegmentedRadixSort::* cub::DeviceSegmentedReduce::* "
     "cub::DeviceSegmentedSort::* cub::DeviceSelect::*",
     3, cubAlgorithm},
});

} // namespace

ArrayRef<SummaryEntry> deviceAlgorithmSummaries() { return Entries; }

} // namespace cudatidy
