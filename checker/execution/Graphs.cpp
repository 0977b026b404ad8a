// One pass over the trace. Which calls spoil a capture, and in which modes, is
// from the Programming Guide, and was measured with CUDA 13.0.
#include "execution/Graphs.h"

#include "logic/Rewrite.h"

#include "llvm/ADT/TypeSwitch.h"

using llvm::dyn_cast;

namespace cudatidy {
namespace {

using Kind = CaptureFault::Kind;
using Operation = GraphStep::Operation;
using Nodes = llvm::SmallVector<unsigned, 2>;

constexpr int64_t RelaxedMode = 2, NonBlockingFlag = 1;

/// Whether another name for the same stream or event would be the same term.
bool isDefinite(Term Handle) {
  return Handle.constant() || (Handle.symbol() && Handle.symbol()->Pointee &&
                               Handle.symbol()->Pointee->isHandle());
}

/// Whether \p E allocates, frees or pins at once.
bool isUnsafe(const Event &E) {
  auto IsOfCuda = [](Family F) {
    return F == Family::Cuda || F == Family::CudaHost || F == Family::Array ||
           F == Family::Container || F == Family::Reset;
  };
  return llvm::TypeSwitch<const Event *, bool>(&E)
      .Case([&](const Allocation *Made) { return IsOfCuda(Made->From); })
      .Case([&](const Release *Frees) { return IsOfCuda(Frees->By); })
      .Case([](const Registration *) { return true; })
      .Default(false);
}

struct Capture {
  const GraphStep *Begin = nullptr;
  Term Origin;
  Term Active;           ///< When it has begun and not ended.
  unsigned Depth = 0;    ///< Of the thread that began it.
  bool HasEnded = false; ///< On some path.
  /// Code out of sight, or a stream that is not known, takes part.
  bool IsVague = false;
  Graph Made;
  /// The last nodes of each stream in it, and of each event recorded in it.
  llvm::MapVector<Term, Nodes> Streams, Markers;
};

class Builder {
public:
  explicit Builder(const HostRun &Run) : Run(Run) {}

  Graphs run() {
    for (unsigned I = 0; I < Run.Events.size(); ++I) {
      const Event &E = Run.Events[I];
      visit(E);
      if (const auto *Callback = dyn_cast<HostCallback>(&E))
        I = std::max(Callback->End, I + 1) - 1;
    }
    for (const Capture &Left : Open)
      leftOpen(Left);
    return std::move(Result);
  }

private:
  void visit(const Event &E) {
    if (const auto *Thread = dyn_cast<ThreadStep>(&E)) {
      Depth += Thread->Does == ThreadStep::Operation::Start ? 1 : 0;
      Depth -= Thread->Does == ThreadStep::Operation::End ? 1 : 0;
    } else if (const auto *Unseen = dyn_cast<OpaqueCall>(&E)) {
      lose(*Unseen);
    } else if (const auto *Step = dyn_cast<GraphStep>(&E)) {
      perform(*Step);
    } else if (Node && streamOf(E) == Node->Stream) {
      fillNode(E);
    } else if (apiCallOf(E)) {
      for (Capture &Each : Open)
        if (isActive(Each, E))
          during(Each, E);
      if (const auto *Marks = dyn_cast<Record>(&E))
        LastRecord[Marks->Marker] = Marks;
      else if (const auto *W = dyn_cast<Wait>(&E); W && W->For && Open.empty())
        checkMarker(*W);
    }
  }

  static bool isActive(const Capture &Each, const Event &E) {
    return !assuming(Each.Active, E.condition()).isFalse();
  }

  void fault(Kind Is, const Event &At, const Capture &In,
             const Event *Other = nullptr) {
    Result.Faults.push_back({Is, &At, In.Begin, In.Active, Other});
  }

  Graph *graphOf(Term Handle) {
    Graph *Found = nullptr;
    for (const Target &T : targetsOf(Handle))
      if (const auto Known = Made.find(T.Pointee); Known != Made.end()) {
        if (Found && Found != &Known->second)
          return nullptr;
        Found = &Known->second;
      }
    return Found;
  }

  void alter(Term Handle) {
    for (const Target &T : targetsOf(Handle))
      for (auto &[Name, Each] : Made)
        Each.IsAltered |=
            T.Pointee && (Name == T.Pointee || nodeOf(Each, T.Pointee));
    if (const Object *Sole = soleObject(Handle);
        Sole && Sole->Where == Space::Handle)
      Made[Sole].IsAltered = true;
  }

  static std::optional<unsigned> nodeOf(const Graph &In, const Object *Handle) {
    for (const auto [Index, Each] : llvm::enumerate(In.Nodes))
      if (Handle && Each.Handle == Handle)
        return Index;
    return std::nullopt;
  }

  void lose(const OpaqueCall &Unseen) {
    if (!Unseen.MayUseCuda)
      return;
    for (Capture &Each : Open)
      Each.IsVague = true;
    LastRecord.clear();
    for (const Term Argument : Unseen.Arguments)
      if (Argument)
        alter(Argument);
  }

  // Graphs that are made by hand.

  static void addEdges(Graph &In, std::optional<unsigned> To,
                       const GraphStep &Step) {
    for (const Term Other : Step.Others) {
      const std::optional<unsigned> From = nodeOf(In, soleObject(Other));
      if (From && To)
        In.Nodes[*To].After.push_back(*From);
      else
        In.HasUnknownEdges = true;
    }
  }

  void addNode(const GraphStep &Step) {
    Node = &Step;
    const Object *Handle = soleObject(Step.Graph);
    if (!Handle)
      return;
    Graph &In = Made[Handle];
    // A loop's one node stands for many.
    In.HasUnknownEdges |= Step.Inside != nullptr;
    In.Nodes.push_back({nullptr, soleObject(Step.Stream)});
    addEdges(In, In.Nodes.size() - 1, Step);
  }

  void fillNode(const Event &Work) {
    Result.Recorded[&Work] = Node;
    const bool Replaces = Node->Does == Operation::Replace;
    Graph *Only = Node->Graph ? graphOf(Node->Graph) : nullptr;
    bool Found = false;
    for (auto &[Name, Each] : Made) {
      // An executable graph keeps the nodes that it was made with.
      if (Only ? &Each != Only : Derived.contains(Name))
        continue;
      if (const auto Index = nodeOf(
              Each, soleObject(Replaces ? Node->Subject : Node->Stream))) {
        Each.Nodes[*Index].Work = &Work;
        Found = true;
      }
    }
    for (auto &[Name, Each] : Made)
      Each.IsAltered |= Replaces && !Found && (!Only || &Each == Only);
  }

  void perform(const GraphStep &Step) {
    Node = nullptr;
    switch (Step.Does) {
    case Operation::BeginCapture:
      return begin(Step);
    case Operation::EndCapture:
      return end(Step);
    case Operation::Relax:
      MayBeRelaxed = true;
      return;
    case Operation::AddNode:
      return addNode(Step);
    case Operation::AddEdge:
      if (Graph *In = graphOf(Step.Graph))
        addEdges(*In, nodeOf(*In, soleObject(Step.Subject)), Step);
      return;
    case Operation::Replace:
      Node = &Step;
      return;
    case Operation::Derive:
      return derive(Step);
    case Operation::Alter:
      return alter(Step.Graph);
    case Operation::Run:
      return launch(Step);
    }
  }

  void derive(const GraphStep &Step) {
    const Graph *Original = graphOf(Step.Subject);
    const Graph Copied = Original ? *Original : Graph{.IsAltered = true};
    for (const Target &T : targetsOf(Step.Graph))
      if (T.Pointee) {
        Made[T.Pointee] = Copied;
        Derived.insert(T.Pointee);
      }
  }

  void launch(const GraphStep &Step) {
    for (Capture &Each : Open)
      if (isActive(Each, Step))
        during(Each, Step);
    if (const Graph *Known = graphOf(Step.Graph);
        Known && !Known->IsAltered && !Result.Recorded.contains(&Step))
      Result.Launched[&Step] = *Known;
  }

  // Capture.

  void begin(const GraphStep &Step) {
    Capture New = {&Step, meantStream(Run, Step.Stream), Step.Guard, Depth};
    if (New.Origin.constant() == LegacyStream)
      return fault(Kind::BeginsOnLegacy, Step, New);
    for (const Capture &Each : Open)
      if (isActive(Each, Step) && Each.Streams.contains(New.Origin) &&
          !Each.IsVague && Each.Depth == Depth)
        fault(Kind::BeginsTwice, Step, Each);
    New.Streams[New.Origin] = {};
    Open.push_back(std::move(New));
  }

  void checkJoins(const Capture &Ended, const GraphStep &Step) {
    llvm::SmallSetVector<unsigned, 16> Joined(
        llvm::from_range, Ended.Streams.lookup(Ended.Origin));
    for (size_t I = 0; I < Joined.size(); ++I)
      Joined.insert_range(Ended.Made.Nodes[Joined[I]].After);
    for (const auto [Index, Each] : llvm::enumerate(Ended.Made.Nodes))
      if (!Joined.contains(Index) && !Each.Work->Inside &&
          assuming(Each.Work->Guard, Step.condition()).isTrue())
        return fault(Kind::NotJoined, Step, Ended, Each.Work);
  }

  void end(const GraphStep &Step) {
    const Term Stream = meantStream(Run, Step.Stream);
    const bool IsOrigin = llvm::any_of(
        Open, [&](const Capture &Each) { return Each.Origin == Stream; });
    for (Capture &Each : Open) {
      const bool IsForked =
          Each.Origin != Stream && Each.Streams.contains(Stream);
      const bool MayBeOrigin =
          !IsOrigin && (!isDefinite(Stream) || !isDefinite(Each.Origin));
      if (!isActive(Each, Step) ||
          (Each.Origin != Stream && !IsForked && !MayBeOrigin))
        continue;
      if (IsForked && isDefinite(Each.Origin))
        fault(Kind::EndsElsewhere, Step, Each);
      else if (!Each.IsVague && Each.Origin == Stream)
        checkJoins(Each, Step);
      if (const Object *Handle = soleObject(Step.Graph)) {
        Made[Handle] = Each.Made;
        Made[Handle].HasUnknownEdges = Each.IsVague;
      }
      Each.HasEnded = true;
      Each.Active =
          both(Each.Active, negation(assuming(Step.Guard, Each.Active)));
    }
    llvm::erase_if(Open,
                   [](const Capture &Each) { return Each.Active.isFalse(); });
  }

  void leftOpen(const Capture &Left) {
    // Code out of sight may have ended it.
    if (Left.IsVague || !Run.Complete)
      llvm::erase_if(Result.Faults, [&](const CaptureFault &F) {
        return F.Begin == Left.Begin && !Left.HasEnded;
      });
    else if (Run.Entry && Run.Entry->isMain() && !Left.HasEnded)
      fault(Kind::NotEnded, *Left.Begin, Left);
  }

  [[nodiscard]] bool isBlocking(Term Stream, const Event &For) const {
    const Object *Handle = soleObject(Stream);
    const Allocation *Created = Handle ? allocationOf(Run, *Handle) : nullptr;
    return Stream.constant() == PerThreadStream ||
           (Created && Created->Flags && Created->Flags.constant() &&
            (Created->Flags.value() & NonBlockingFlag) == 0 &&
            Created->Device == apiCallOf(For)->Device);
  }

  /// Says whether it is a fault.
  bool checkLegacy(const Capture &In, const Event &E, Term Stream) {
    const bool Clashes =
        Stream.constant() == LegacyStream &&
        llvm::any_of(llvm::make_first_range(In.Streams),
                     [&](Term Each) { return isBlocking(Each, E); });
    if (Clashes)
      fault(Kind::LegacyStream, E, In);
    return Clashes;
  }

  void checkUnsafe(const Capture &In, const Event &E) {
    const std::optional<int64_t> Mode = In.Begin->Subject.constant();
    if (Mode && *Mode != RelaxedMode && !MayBeRelaxed && In.Depth == Depth)
      fault(Kind::Unsafe, E, In);
  }

  void wait(Capture &In, const Wait &W) {
    const Term For = W.For ? meantStream(Run, W.For) : Term();
    const bool IsInside =
        For && (In.Streams.contains(For) || In.Markers.contains(For));
    if (W.Expects)
      return;
    if (!W.Waiter) {
      if (IsInside || (!For && mayBeSameDevice(W.Device, In.Begin->Device)))
        fault(Kind::WaitsForWork, W, In);
      else if (For && !checkLegacy(In, W, For))
        checkUnsafe(In, W);
      return;
    }
    const Term Waiter = meantStream(Run, W.Waiter);
    if (IsInside && Waiter.constant() == LegacyStream) {
      fault(Kind::LegacyStream, W, In);
    } else if (IsInside) {
      llvm::append_range(In.Streams[Waiter], In.Markers.lookup(For));
      Result.Recorded[&W] = In.Begin;
      In.IsVague |= !isDefinite(Waiter) && W.Inside;
    } else if (!isDefinite(For)) {
      In.IsVague = true;
    } else if (const Record *Marks = LastRecord.lookup(For);
               In.Streams.contains(Waiter) && !W.External && Marks &&
               !In.IsVague && !Result.Recorded.contains(Marks) && !W.Inside &&
               assuming(Marks->Guard, W.condition()).isTrue()) {
      fault(Kind::OutsideEvent, W, In, Marks);
    }
  }

  /// An event that is recorded in a capture only gives the graph an edge.
  void checkMarker(const Wait &W) {
    const Record *Marks =
        isDefinite(W.For) ? LastRecord.lookup(W.For) : nullptr;
    const GraphStep *Begin = Marks ? Result.Recorded.lookup(Marks) : nullptr;
    if (Begin && !Marks->External && Marks->Stream == Begin->Stream)
      Result.Faults.push_back({Kind::CapturedEvent, &W, Begin,
                               both(Begin->Guard, Marks->Guard), Marks});
  }

  /// Looks for a node that is to write what \p Work reads now.
  void checkRunsAhead(const Capture &In, const Event &Work) {
    for (const Use &Read : usesOf(Run, Work))
      for (const Graph::Node &Each : In.Made.Nodes)
        if (!Read.Writes && Read.Of &&
            llvm::any_of(usesOf(Run, *Each.Work), [&](const Use &Written) {
              return Written.Writes && Written.Of == Read.Of &&
                     Written.Offset == Read.Offset;
            }))
          return fault(Kind::RunsAhead, Work, In, Each.Work);
  }

  void outside(Capture &In, const Event &E, Term Stream) {
    if (!isDefinite(Stream) || (!isDefinite(In.Origin) && !Stream.constant())) {
      // It may be a stream of the capture under another name.
      In.IsVague = true;
      Result.Recorded[&E] = In.Begin;
    } else if (checkLegacy(In, E, Stream)) {
      return;
    } else if (isUnsafe(E) && !In.IsVague) {
      checkUnsafe(In, E);
    } else if (!In.IsVague) {
      checkRunsAhead(In, E);
    }
  }

  void during(Capture &In, const Event &E) {
    if (const auto *W = dyn_cast<Wait>(&E))
      return wait(In, *W);
    const Term Given = streamOf(E);
    if (!Given) {
      if (isUnsafe(E))
        checkUnsafe(In, E);
      return;
    }
    const Term Stream = meantStream(Run, Given);
    const auto *Marks = dyn_cast<Record>(&E);
    if (!In.Streams.contains(Stream) ||
        (Stream.constant() && In.Depth != Depth)) {
      if (Marks)
        In.Markers.erase(Marks->Marker);
      return outside(In, E, Stream);
    }
    if (In.HasEnded && !assuming(In.Active, E.condition()).isTrue())
      return;
    Result.Recorded[&E] = In.Begin;
    if (Marks && !Marks->External) {
      In.Markers[Marks->Marker] = In.Streams[Stream];
      In.IsVague |= !isDefinite(Marks->Marker) && E.Inside;
      return;
    }
    if (const auto *Work = dyn_cast<DeviceCall>(&E);
        Work && Work->Blocks && Work->Blocks.isTrue())
      fault(Kind::WaitsForWork, E, In);
    In.Made.Nodes.push_back({&E, nullptr, In.Streams[Stream]});
    In.Streams[Stream] = {unsigned(In.Made.Nodes.size() - 1)};
  }

  const HostRun &Run;
  Graphs Result;
  std::vector<Capture> Open;
  llvm::MapVector<const Object *, Graph> Made;
  llvm::DenseSet<const Object *> Derived;
  llvm::DenseMap<Term, const Record *> LastRecord;
  const GraphStep *Node = nullptr; ///< Whose work may come next.
  unsigned Depth = 0;              ///< Of threads that start threads.
  bool MayBeRelaxed = false;
};

} // namespace

Term meantStream(const HostRun &Run, Term Stream) {
  if (!Stream.isFalse())
    return Stream;
  return Stream.pool().constant(
      Run.Source->Settings.PerThreadStream ? PerThreadStream : LegacyStream);
}

std::vector<unsigned> Graph::order() const {
  std::vector<unsigned> Sorted;
  std::vector<bool> Seen(Nodes.size());
  auto Visit = [&](auto &Self, unsigned Index) -> void {
    if (Seen[Index])
      return;
    Seen[Index] = true;
    for (const unsigned Earlier : Nodes[Index].After)
      Self(Self, Earlier);
    Sorted.push_back(Index);
  };
  for (unsigned Index = 0; Index < Nodes.size(); ++Index)
    Visit(Visit, Index);
  return Sorted;
}

Graphs graphsOf(const HostRun &Run) {
  return Run.Events.of<GraphStep>().empty() ? Graphs() : Builder(Run).run();
}

} // namespace cudatidy
