// The verbs of streams, events, GPUs, launches and graphs.
#include "evaluator/library/Summaries.h"
#include "evaluator/library/rows/RowCall.h"
#include "trace/Uses.h"

using namespace clang;

namespace cudatidy {
namespace {

using Operation = GraphStep::Operation;

constexpr int64_t MostDependencies = 16;

/// The value, or one of which nothing is known.
Term handleOf(RowCall &R, const RowValue &Value) {
  const Term Known = R.read(Value);
  return Known ? Known : R.E.pool().result({});
}

bool isSet(RowCall &R, const RowValue &Flag) {
  return Flag && R.constant(Flag) != 0;
}

void on(RowCall &R, Given A) { R.Work.Stream = R.read(A[0]); }

void block(RowCall &R, Given A) {
  R.Work.Blocks = A[0] ? nonZero(handleOf(R, A[0])) : R.E.pool().truth(true);
}

/// `waitsFor(streamOrEvent, waitingStream, external)`
void wait(RowCall &R, Given A) {
  auto &Event = emitApi<Wait>(R.E, R.C);
  Event.For = R.read(A[0]);
  Event.Waiter = R.read(A[1]);
  Event.External = isSet(R, A[2]);
}

void expect(RowCall &R, Given A) {
  auto &Event = emitApi<Wait>(R.E, R.C);
  Event.For = handleOf(R, A[0]);
  Event.Expects = true;
}

/// `records(event, stream, external)`
void record(RowCall &R, Given A) {
  auto &Event = emitApi<Record>(R.E, R.C);
  Event.Marker = handleOf(R, A[0]);
  Event.Stream = handleOf(R, A[1]);
  Event.External = isSet(R, A[2]);
}

Term streamOrDefault(RowCall &R) {
  return R.Work.Stream ? R.takeStream() : R.E.pool().constant(0);
}

/// `launches(kernel, arguments, sharedBytes, cooperative, grid..., block...)`.
/// Where it is not said whether it is cooperative, any attribute may be set.
void launch(RowCall &R, Given A) {
  auto At = [&](size_t Index) { return handleOf(R, A[Index]); };
  LaunchRequest Request = {.Kernel = At(0),
                           .Grid = {At(4), At(5), At(6)},
                           .Block = {At(7), At(8), At(9)},
                           .SharedBytes = At(2),
                           .Stream = streamOrDefault(R),
                           .PackedArguments = At(1),
                           .Function = nameOf(R.C),
                           .Cooperative = R.constant(A[3]) == 1};
  if (R.constant(A[3]))
    Request.Cluster.fill(R.E.pool().constant(1));
  R.E.launch(Request, R.C.Site);
}

/// Has the host's accesses to what a callback can reach recorded.
void watch(Evaluator &E, const FunctionDecl &Callback, Term Data) {
  SmallVector<Term, 8> Reached = {Data};
  if (const Object *Holder = soleObject(Data))
    Reached.append(Memory::pointersIn(*Holder));
  for (const VarDecl *Var : E.effects().of(Callback).Variables)
    Reached.push_back(E.addressOf(*Var));
  for (const Term Pointer : Reached)
    if (Object *O = soleObject(Pointer); O && O->isPageable())
      O->Watched = true;
}

/// `callsBack(function, arguments...)`, of which the last is the user's data.
/// It runs at once, which is one way that it may go.
void callBack(RowCall &R, Given A) {
  Evaluator &E = R.E;
  const Object *Code = soleObject(handleOf(R, A[0]));
  const auto *Function =
      dyn_cast_if_present<FunctionDecl>(Code ? Code->Decl : nullptr);
  Call Inner = {
      .Site = R.C.Site, .Callee = Function, .ResultType = E.context().VoidTy};
  for (const RowValue &Argument : A.all().drop_front()) {
    Inner.Values.push_back(handleOf(R, Argument));
    Inner.Arguments.push_back(nullptr);
  }
  const Term Stream = streamOrDefault(R);
  if (!Function || !Function->hasBody() ||
      &Function->getASTContext() != &E.context() ||
      Function->getNumParams() != Inner.Values.size()) {
    E.opaque(R.C, Gap::Kind::IndirectCall);
    return;
  }
  watch(E, *Function, Inner.Values.back());
  auto &Event = emitApi<HostCallback>(E, R.C);
  Event.Stream = Stream;
  Event.Callee = Function;
  E.invoke(Inner);
  Event.End = E.run().Events.size();
}

GraphStep &step(RowCall &R, Operation Does, const RowValue &Graph) {
  auto &Step = emitApi<GraphStep>(R.E, R.C);
  Step.Does = Does;
  Step.Graph = R.read(Graph);
  return Step;
}

/// `beginsCapture(stream, mode)`
void beginCapture(RowCall &R, Given A) {
  GraphStep &Step = step(R, Operation::BeginCapture, {});
  Step.Stream = handleOf(R, A[0]);
  Step.Subject = handleOf(R, A[1]);
}

/// `endsCapture(stream, graph)`
void endCapture(RowCall &R, Given A) {
  step(R, Operation::EndCapture, A[1]).Stream = handleOf(R, A[0]);
}

/// Puts the call's work on a stream that stands for a node.
Term startNode(RowCall &R) {
  Object &Node = R.E.memory().fresh(Space::Stream, {}, R.E.guard());
  Node.Origin = R.E.place(R.C.Site);
  R.Work.Stream = Node.Address;
  return R.takeStream();
}

/// `addsNode(place, graph, dependencies, count)`
void addNode(RowCall &R, Given A) {
  GraphStep &Step = step(R, Operation::AddNode, A[1]);
  const int64_t Count = R.constant(A[3]).value_or(-1);
  if (!Range{0, MostDependencies}.contains(Count))
    Step.Others.push_back(handleOf(R, {}));
  else
    for (int64_t I = 0; I < Count; ++I)
      Step.Others.push_back(
          R.E.peek({handleOf(R, A[2]) + I * Scalar::pointer().Bytes},
                   Scalar::pointer()));
  Step.Stream = startNode(R);
  R.write(A[0], Step.Stream);
}

/// `addsEdge(graph, from, to)`
void addEdge(RowCall &R, Given A) {
  GraphStep &Step = step(R, Operation::AddEdge, A[0]);
  Step.Others = {handleOf(R, A[1])};
  Step.Subject = handleOf(R, A[2]);
}

/// `replacesNode(node, graph)`
void replaceNode(RowCall &R, Given A) {
  GraphStep &Step = step(R, Operation::Replace, A[1]);
  Step.Subject = handleOf(R, A[0]);
  Step.Stream = startNode(R);
}

/// `derives(graph, original)`
void derive(RowCall &R, Given A) {
  step(R, Operation::Derive, A[0]).Subject = handleOf(R, A[1]);
}

/// `runsGraph(graph, stream)`
void runGraph(RowCall &R, Given A) {
  step(R, Operation::Run, A[0]).Stream = handleOf(R, A[1]);
  // Which graph it is, is worked out later. It may write what any recorded work
  // does.
  const HostRun &Run = R.E.run();
  llvm::SmallSetVector<const Object *, 8> Written;
  for (const Event *Work : possiblyRecorded(Run))
    for (const Use &U : usesOf(Run, *Work))
      if (U.Of && U.Writes && U.Of->Where != Space::Array)
        Written.insert(U.Of);
  for (const Object *O : Written)
    R.E.forget(O->Address);
}

template <Operation Does> void plainStep(RowCall &R, Given A) {
  step(R, Does, A[0]);
}

void choose(RowCall &R, Given A) { R.E.chooseDevice(R.read(A[0])); }

void runOn(RowCall &R, Given A) { R.Device = handleOf(R, A[0]); }

void allowPeer(RowCall &R, Given A) {
  emitApi<PeerAccess>(R.E, R.C).Peer = R.read(A[0]);
}

constexpr auto Verbs = std::to_array<Verb>({
    {"on", 1, statement<on>},
    {"blocks", 0, statement<block>},
    {"waitsFor", 0, statement<wait>},
    {"expects", 1, statement<expect>},
    {"records", 2, statement<record>},
    {"launches", 10, statement<launch>},
    {"callsBack", 2, statement<callBack>},
    {"currentDevice", 0,
     [](RowCall &R, Given) { return RowValue{R.E.currentDevice()}; }},
    {"choosesDevice", 0, statement<choose>},
    {"runsOn", 1, statement<runOn>},
    {"allowsPeer", 0, statement<allowPeer>},
    {"beginsCapture", 2, statement<beginCapture>},
    {"endsCapture", 2, statement<endCapture>},
    {"relaxesCapture", 0, statement<plainStep<Operation::Relax>>},
    {"addsNode", 4, statement<addNode>},
    {"addsEdge", 3, statement<addEdge>},
    {"replacesNode", 1, statement<replaceNode>},
    {"derives", 2, statement<derive>},
    {"altersGraph", 1, statement<plainStep<Operation::Alter>>},
    {"runsGraph", 2, statement<runGraph>},
});

} // namespace

ArrayRef<Verb> streamVerbs() { return Verbs; }

} // namespace cudatidy
