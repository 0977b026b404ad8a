#include "driver/UnitResult.h"

#include "driver/Checkout.h"
#include "driver/project/Plan.h"

using namespace llvm;

namespace cudatidy {
namespace {

// Structured bindings, so that a new field does not compile until it is listed.
auto fields(Location &Value) {
  auto &[File, Line, Column, EndColumn, SourceLine] = Value;
  return std::tie(File, Line, Column, EndColumn, SourceLine);
}
auto fields(Note &Value) {
  auto &[At, Message, ShowsSource] = Value;
  return std::tie(At, Message, ShowsSource);
}
auto fields(Moment &Value) {
  auto &[Is, Plays, Lanes, At, Text, State] = Value;
  return std::tie(Is, Plays, Lanes, At, Text, State);
}
auto fields(Spread &Value) {
  auto &[Array, ElementBytes, Width, Bound, BoundText, Alignment, Aligned,
         NotLaunched, Thread, Stretches] = Value;
  return std::tie(Array, ElementBytes, Width, Bound, BoundText, Alignment,
                  Aligned, NotLaunched, Thread, Stretches);
}
auto fields(Region &Value) {
  auto &[Name, Type, Bytes, Words, Symbol, SizeIsAssumed, FloatBytes,
         Contents] = Value;
  return std::tie(Name, Type, Bytes, Words, Symbol, SizeIsAssumed, FloatBytes,
                  Contents);
}
auto fields(LaunchSetup &Value) {
  auto &[Kernel, Grid, Block, Cluster, SharedBytes, Cooperative, Arguments,
         Buffers] = Value;
  return std::tie(Kernel, Grid, Block, Cluster, SharedBytes, Cooperative,
                  Arguments, Buffers);
}
auto fields(Recipe &Value) {
  auto &[Obstacle, Source, Flags, Function, Tool, Expected, MayHang, Grid] =
      Value;
  return std::tie(Obstacle, Source, Flags, Function, Tool, Expected, MayHang,
                  Grid);
}
auto fields(Evidence &Value) {
  auto &[Shape, Launched, Path, Lanes, Moments, Touched, Rerun] = Value;
  return std::tie(Shape, Launched, Path, Lanes, Moments, Touched, Rerun);
}
auto fields(Problem &Value) {
  auto &[At, Message, Remedy, Follows] = Value;
  return std::tie(At, Message, Remedy, Follows);
}
auto fields(MissingHeader &Value) {
  auto &[At, Name, From] = Value;
  return std::tie(At, Name, From);
}
auto fields(Edit &Value) {
  auto &[File, Offset, Length, Text] = Value;
  return std::tie(File, Offset, Length, Text);
}
auto fields(Finding &Value) {
  auto &[At, Rule, Severity, Message, Notes, Fix, Promoted, InHelpers, Kernel,
         Shown, BreaksAt] = Value;
  return std::tie(At, Rule, Severity, Message, Notes, Fix, Promoted, InHelpers,
                  Kernel, Shown, BreaksAt);
}
auto fields(ReportedGap &Value) {
  auto &[At, Function, Kind, Reason, Advice] = Value;
  return std::tie(At, Function, Kind, Reason, Advice);
}
auto fields(AccessTally &Value) {
  auto &[Safe, Reported, Undecided] = Value;
  return std::tie(Safe, Reported, Undecided);
}
auto fields(KernelRow &Value) {
  auto &[Definition, Launch, Name, Grid, Block, Parameters, SharedBytes,
         Resident, Limit, Shared, Global] = Value;
  return std::tie(Definition, Launch, Name, Grid, Block, Parameters,
                  SharedBytes, Resident, Limit, Shared, Global);
}
auto fields(Scalar &Value) {
  auto &[Kind, Bytes] = Value;
  return std::tie(Kind, Bytes);
}
auto fields(Spot &Value) {
  auto &[File, Begin, End] = Value;
  return std::tie(File, Begin, End);
}
auto fields(ParameterShape &Value) {
  auto &[Type, Kind, Bytes, Pointee, PointeeBytes, Offsets] = Value;
  return std::tie(Type, Kind, Bytes, Pointee, PointeeBytes, Offsets);
}
auto fields(ForeignCall::StoredTerm &Value) {
  auto &[Kind, Number, Values, Operands, Coefficients, Name, From] = Value;
  return std::tie(Kind, Number, Values, Operands, Coefficients, Name, From);
}
auto fields(ForeignCall::StoredCell &Value) {
  auto &[Offset, Type, Held] = Value;
  return std::tie(Offset, Type, Held);
}
auto fields(ForeignCall::StoredObject &Value) {
  auto &[Where, Size, Name, Origin, OfTensor, Cells] = Value;
  return std::tie(Where, Size, Name, Origin, OfTensor, Cells);
}
auto fields(ForeignCall::Step &Value) {
  auto &[At, Callee] = Value;
  return std::tie(At, Callee);
}
auto fields(ForeignCall &Value) {
  auto &[Name, QualifiedName, Symbol, Declaration, Parameters, Chain, Terms,
         Objects, Arguments, This, Condition, Configuration, FromUnusedCode,
         HasOneDefiner] = Value;
  return std::tie(Name, QualifiedName, Symbol, Declaration, Parameters, Chain,
                  Terms, Objects, Arguments, This, Condition, Configuration,
                  FromUnusedCode, HasOneDefiner);
}
auto fields(UnitResult &Value) {
  auto &[Findings, Problems, Gaps, Seen, Rows, Calls, Matched, Headers, Reads,
         ToEdit, Missing, Instantiated, Trace, Parsed, NeedsIncluder, Time] =
      Value;
  return std::tie(Findings, Problems, Gaps, Seen, Rows, Calls, Matched, Headers,
                  Reads, ToEdit, Missing, Instantiated, Trace, Parsed,
                  NeedsIncluder, Time);
}
auto fields(clang::tooling::CompileCommand &Value) {
  auto &[Directory, Filename, CommandLine, Output, Heuristic] = Value;
  return std::tie(Directory, Filename, CommandLine, Output, Heuristic);
}
auto fields(Definer &Value) {
  auto &[Command, Functions] = Value;
  return std::tie(Command, Functions);
}
auto fields(Job &Value) {
  auto &[File, Command, Headers, OnlyAsCaller, DefinedElsewhere, Callers, Role,
         Definers] = Value;
  return std::tie(File, Command, Headers, OnlyAsCaller, DefinedElsewhere,
                  Callers, Role, Definers);
}
auto fields(Link &Value) {
  auto &[Caller, Callee, Called] = Value;
  return std::tie(Caller, Callee, Called);
}
template <typename A, typename B> auto fields(std::pair<A, B> &Value) {
  return std::tie(Value.first, Value.second);
}

/// Walks a value in one order for both directions, so that they cannot differ.
class Archive {
public:
  explicit Archive(const Checkout *Home) : Home(Home) {}
  Archive(StringRef Input, const Checkout *Home)
      : Home(Home), Input(Input), Reading(true) {}

  template <typename T> void visit(T &Value) {
    // Padding would make equal values differ, so such types list their fields.
    if constexpr (requires { fields(Value); }) {
      std::apply([&](auto &...Field) { (visit(Field), ...); }, fields(Value));
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      transfer(&Value, sizeof(Value));
    }
  }

  void visit(std::string &Text) {
    if (Home && !Reading)
      Text = Home->portable(Text);
    Text.resize(visitSize(Text.size()));
    transfer(Text.data(), Text.size());
    if (Home && Reading)
      Text = Home->local(Text);
  }

  template <typename T> void visit(std::vector<T> &Items) {
    Items.resize(visitSize(Items.size()));
    for (T &Item : Items)
      visit(Item);
  }

  template <typename K, typename V> void visit(std::map<K, V> &Map) {
    std::vector<std::pair<K, V>> Items(Map.begin(), Map.end());
    visit(Items);
    Map = {Items.begin(), Items.end()};
  }

  [[nodiscard]] bool readAll() const { return !CutShort && Input.empty(); }
  std::string takeOutput() { return std::move(Output); }

private:
  size_t visitSize(size_t Size) {
    visit(Size);
    CutShort |= Reading && Size > Input.size();
    return CutShort ? 0 : Size;
  }

  void transfer(void *Data, size_t Size) {
    if (!Reading) {
      Output.append(static_cast<const char *>(Data), Size);
      return;
    }
    CutShort |= Size > Input.size();
    if (CutShort)
      return;
    std::copy_n(Input.begin(), Size, static_cast<char *>(Data));
    Input = Input.drop_front(Size);
  }

  const Checkout *Home;
  std::string Output;
  StringRef Input;
  bool Reading = false;
  bool CutShort = false;
};

template <typename T>
std::string bytesOf(T &Value, const Checkout *Home = nullptr) {
  Archive Writer(Home);
  Writer.visit(Value);
  return Writer.takeOutput();
}

} // namespace

std::string encode(UnitResult Result, const Checkout *Home) {
  return bytesOf(Result, Home);
}

std::string encode(std::vector<ForeignCall> Calls, const Checkout *Home) {
  return bytesOf(Calls, Home);
}

std::string encodeValues(ForeignCall Call) {
  Call.Chain.clear();
  for (ForeignCall::StoredTerm &Stored : Call.Terms)
    Stored.Name.clear();
  for (ForeignCall::StoredObject &Stored : Call.Objects)
    std::tie(Stored.Name, Stored.Origin) = std::tuple("", Spot());
  return bytesOf(Call);
}

std::optional<UnitResult> decode(StringRef Bytes, const Checkout *Home) {
  UnitResult Result;
  Archive Reader(Bytes, Home);
  Reader.visit(Result);
  if (!Reader.readAll())
    return std::nullopt;
  return Result;
}

std::string encodeJobs(const Plan &Work) {
  std::pair Both(Work.Jobs, Work.Links);
  return bytesOf(Both);
}

bool decodeJobs(StringRef Bytes, Plan &Work) {
  std::pair<std::vector<Job>, std::vector<Link>> Both;
  Archive Reader(Bytes, nullptr);
  Reader.visit(Both);
  if (Reader.readAll())
    std::tie(Work.Jobs, Work.Links) = std::move(Both);
  return Reader.readAll();
}

UnitResult notChecked(const std::string &File, const Twine &Why) {
  return {.Problems = {{{File}, ("not checked: " + Why).str()}}};
}

UnitResult resultFrom(Expected<std::string> Bytes, const std::string &File) {
  if (!Bytes)
    return notChecked(File, toString(Bytes.takeError()));
  return decode(*Bytes).value_or(
      notChecked(File, "the check ended without a result"));
}

} // namespace cudatidy
