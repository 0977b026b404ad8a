// Stream capture, and graphs that are made by hand.
#include "evaluator/library/rows/Rows.h"

namespace cudatidy {
namespace {

constexpr auto Shorthands = std::to_array<Shorthand>({
    {"kernelNode", "p", R"(
       launchesPacked(p.func, p.kernelParams, p.sharedMemBytes, none,
                      p.gridDim, p.blockDim))"},
    {"fillNode", "p", R"(
       byte = p.value == 0 ? 0 : unknown();
       if (surely(p.height == 1)) fills(p.dst, byte, p.width * p.elementSize);
       else fills(pitched(p.dst, p.pitch), byte, p.width * p.elementSize, p.height))"},
    {"allocationNode", "p", R"(
       runsOn(p.poolProps.location.id);
       if (maybe(p.accessDescCount != 0)) allowsPeer();
       allocates(p.dptr, poolSpace(p.poolProps), p.bytesize))"},
});

constexpr auto Rows = std::to_array<Row>({
    {"{cuda,cu}StreamBeginCapture", "stream mode",
     "beginsCapture(stream, mode)"},
    {"{cuda,cu}StreamBeginCaptureToGraph", "",
     "altersGraph(given(?graph) ? ?graph : ?hGraph); "
     "beginsCapture(given(?stream) ? ?stream : ?hStream, mode)"},
    {"{cuda,cu}StreamEndCapture", "stream out",
     "if (surely(out == 0)) endsCapture(stream, unknown()); "
     "else { creates(*out, Handle); endsCapture(stream, *out) }"},
    {"{cuda,cu}ThreadExchangeStreamCaptureMode", "",
     "relaxesCapture(); answers()"},
    {"{cuda,cu}StreamIsCapturing", "stream out", "*out = unknown()"},

    {"{cuda,cu}GraphCreate", "out flags", "creates(*out, Handle)"},
    {"{cuda,cu}GraphClone {cuda,cu}GraphInstantiate{,WithFlags,WithParams}",
     "out graph ?a ?b ?c", "creates(*out, Handle); derives(*out, graph)"},
    {"{cuda,cu}GraphExecUpdate", "executable graph a ?b",
     "derives(executable, graph); answers(); returns(between(0, 999))"},
    {"{cuda,cu}GraphLaunch", "executable stream",
     "runsGraph(executable, stream)"},
    {"{cuda,cu}Graph{,Exec}Destroy", "graph", "releases(graph, Handle)"},

    {"cudaGraphAddKernelNode", "out graph after count p",
     "addsNode(*out, graph, after, count); kernelNode(p)"},
    {"cuGraphAddKernelNode", "out graph after count p", R"(
       addsNode(*out, graph, after, count);
       launches(p.func, p.kernelParams, p.sharedMemBytes, none, p.gridDimX,
                p.gridDimY, p.gridDimZ, p.blockDimX, p.blockDimY, p.blockDimZ))"},
    {"cudaGraphAddMemcpyNode", "out graph after count p",
     "addsNode(*out, graph, after, count); copiesVolume(p, p.kind)"},
    {"cudaGraphAddMemcpyNode1D", "out graph after count to from bytes kind",
     "addsNode(*out, graph, after, count); copies(to, from, bytes, kind)"},
    {"cudaGraphAddMemsetNode cuGraphAddMemsetNode",
     "out graph after count p ?context",
     "addsNode(*out, graph, after, count); fillNode(p)"},
    {"{cuda,cu}GraphAddHostNode", "out graph after count p",
     "addsNode(*out, graph, after, count); callsBack(p.fn, p.userData)"},
    {"{cuda,cu}GraphAddEmptyNode", "out graph after count",
     "addsNode(*out, graph, after, count)"},
    {"cudaGraphAddMemAllocNode", "out graph after count p",
     "addsNode(*out, graph, after, count); allocationNode(p)"},
    {"cudaGraphAddMemFreeNode", "out graph after count pointer",
     "addsNode(*out, graph, after, count); releases(pointer, Device)"},
    {"cudaGraphAddNode", "", R"(
       addsNode(*pGraphNode, graph, pDependencies, numDependencies);
       p = nodeParams;
       if (surely(p.type == cudaGraphNodeTypeKernel)) kernelNode(p.kernel);
       else if (surely(p.type == cudaGraphNodeTypeMemcpy))
         copiesVolume(p.memcpy.copyParams, p.memcpy.copyParams.kind);
       else if (surely(p.type == cudaGraphNodeTypeMemset)) fillNode(p.memset);
       else if (surely(p.type == cudaGraphNodeTypeHost))
         callsBack(p.host.fn, p.host.userData);
       else if (surely(p.type == cudaGraphNodeTypeMemAlloc)) allocationNode(p.alloc);
       else if (surely(p.type == cudaGraphNodeTypeMemFree)) releases(p.free.dptr, Device);
       else { altersGraph(graph); forgets(p) })"},
    {"cudaGraphAddDependencies", "", R"(
       if (surely(numDependencies <= 16) && known(numDependencies))
         for (i < numDependencies) addsEdge(graph, from[i], to[i]);
       else altersGraph(graph))"},

    {"cudaGraphKernelNodeSetParams", "node p",
     "replacesNode(node); kernelNode(p)"},
    {"cudaGraphExecKernelNodeSetParams", "executable node p",
     "replacesNode(node, executable); kernelNode(p)"},
    {"cudaGraphExecMemcpyNodeSetParams1D", "executable node to from bytes kind",
     "replacesNode(node, executable); copies(to, from, bytes, kind)"},

    {"{cuda,cu}GraphGetNodes cudaGraphGetRootNodes", "graph nodes count",
     "forgets(nodes); answers(count)"},
    {"cudaGraph{Upload,DebugDotPrint,NodeGetType} cudaDeviceGraphMemTrim", "",
     "answers()"},
});

} // namespace

RowSet graphRows() { return {Vendor::Runtime, Rows, Shorthands}; }

} // namespace cudatidy
