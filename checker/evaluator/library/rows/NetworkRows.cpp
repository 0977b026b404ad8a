// cuDNN's buffers, and NCCL, after their headers.
#include "evaluator/library/rows/Rows.h"

namespace cudatidy {
namespace {

constexpr auto Shorthands = std::to_array<Shorthand>({
    // By `cudnnDataType_t`, less the types that hold several numbers.
    {"describes", "descriptor type count dense", R"(
       descriptor.count = count;
       descriptor.dense = dense;
       descriptor.valueBytes = pick(type, 4, 8, 2, 1, 4, 0, 1, 0, 0, 2, 8))"},
    {"tensor", "how descriptor p", R"(
       uses(OnDevice, how, p, descriptor.count, descriptor.valueBytes, descriptor.dense))"},
    {"blends", "handle alpha beta", R"(
       on(handle.stream);
       uses(HostScalar, Read, alpha, 1); uses(HostScalar, Read, beta, 1))"},

    // By `ncclDataType_t`.
    {"exchanges", "how p count type", R"(
       uses(OnDevice, how, p, count, pick(type, 1, 1, 4, 4, 8, 8, 2, 4, 8, 2, 1, 1)))"},
    {"communicates", "comm stream",
     "on(libraryStream(stream)); runsOn(comm.device)"},
    {"isRank", "rank comm", R"(
       atLeast(rank, 0, 'ranks count from 0');
       atMost(rank, comm.ranks - 1, 'ranks count from 0'))"},
    {"joins", "place ranks rank device", R"(
       creates(place, Handle);
       place.ranks = ranks; place.rank = rank; place.device = device)"},
});

constexpr auto Rows = std::to_array<Row>({
    {"cudnnCreate{Tensor,Filter}Descriptor", "out", "creates(*out, Handle)"},
    {"cudnnDestroy{Tensor,Filter}Descriptor", "descriptor",
     "releases(descriptor, Handle)"},
    {"cudnnSetTensor4dDescriptor", "",
     "describes(tensorDesc, dataType, n * c * h * w, 1)"},
    {"cudnnSetFilter4dDescriptor", "",
     "describes(filterDesc, dataType, k * c * h * w, 1)"},
    {"cudnnSetTensor4dDescriptorEx", "", R"(
       describes(tensorDesc, dataType, 1 + (n - 1) * nStride + (c - 1) * cStride +
                 (h - 1) * hStride + (w - 1) * wStride, 0))"},
    {"cudnnSetTensorNdDescriptor", "", R"(
       count = known(nbDims) ? 1 : unknown();
       for (i < nbDims) count = count + (dimA[i] - 1) * strideA[i];
       describes(tensorDesc, dataType, count, 0))"},
    {"cudnnSetFilterNdDescriptor", "", R"(
       count = known(nbDims) ? 1 : unknown();
       for (i < nbDims) count = count * filterDimA[i];
       describes(filterDesc, dataType, count, 1))"},
    {"cudnn{Create,Destroy}{Convolution,Activation,Pooling,OpTensor}Descriptor "
     "cudnnSet{Convolution2d,ConvolutionNd,Activation,Pooling2d}Descriptor "
     "cudnnSetConvolution{MathType,GroupCount} cudnnGetErrorString "
     "cudnnGetConvolution{Forward,BackwardData,BackwardFilter}WorkspaceSize "
     "cudnnGet{Convolution,Pooling}2dForwardOutputDim",
     "", "answers()"},
    {"cudnn{Activation,Softmax,Pooling,Convolution}Forward "
     "cudnnTransformTensor",
     "", R"(
       blends(handle, alpha, beta);
       tensor(Read, xDesc, x); tensor(Read, ?wDesc, ?w); tensor(Update, yDesc, y);
       workspace(?workSpace, ?workSpaceSizeInBytes))"},
    {"cudnn{Activation,Softmax,Pooling}Backward cudnnConvolutionBackwardData",
     "", R"(
       blends(handle, alpha, beta);
       tensor(Read, dyDesc, dy); tensor(Read, ?wDesc, ?w); tensor(Update, dxDesc, dx);
       workspace(?workSpace, ?workSpaceSizeInBytes))"},
    {"cudnnConvolutionBackwardFilter", "", R"(
       blends(handle, alpha, beta);
       tensor(Read, xDesc, x); tensor(Read, dyDesc, dy); tensor(Update, dwDesc, dw);
       workspace(workSpace, workSpaceSizeInBytes))"},
    {"cudnnConvolutionBackwardBias", "", R"(
       blends(handle, alpha, beta); tensor(Read, dyDesc, dy); tensor(Update, dbDesc, db))"},
    {"cudnnAddTensor cudnnOpTensor", "", R"(
       blends(handle, ?alpha, beta);
       tensor(Read, aDesc, A); tensor(Read, ?bDesc, ?B); tensor(Update, cDesc, C))"},
    {"cudnnScaleTensor cudnnSetTensor", "",
     "blends(handle, ?alpha, ?valuePtr); tensor(Update, yDesc, y)"},
    {"cudnnBatchNormalizationForwardInference", "", R"(
       blends(handle, alpha, beta); tensor(Read, xDesc, x); tensor(Update, yDesc, y);
       d = bnScaleBiasMeanVarDesc;
       tensor(Read, d, bnScale); tensor(Read, d, bnBias);
       tensor(Read, d, estimatedMean); tensor(Read, d, estimatedVariance))"},

    {"ncclCommInitRank{,Config}", "",
     "joins(*comm, nranks, rank, currentDevice()); isRank(rank, *comm)"},
    {"ncclCommInitAll", "", R"(
       forgets(comm);
       for (i < ndev) joins(comm[i], ndev, i, devlist == 0 ? i : devlist[i]))"},
    {"ncclCommDestroy ncclCommAbort", "comm", "releases(comm, Handle)"},
    {"ncclCommCount", "", "*count = comm.ranks"},
    {"ncclCommUserRank", "", "*rank = comm.rank"},
    {"ncclGroup{Start,End} ncclGet{UniqueId,Version,ErrorString}", "",
     "answers()"},
    {"ncclAllReduce", "", R"(
       communicates(comm, stream);
       exchanges(Read, sendbuff, count, datatype); exchanges(Write, recvbuff, count, datatype))"},
    {"ncclReduce", "", R"(
       communicates(comm, stream); isRank(root, comm);
       exchanges(Read, sendbuff, count, datatype);
       if (surely(root == comm.rank)) exchanges(Write, recvbuff, count, datatype);
       else { forgets(recvbuff); keeps(recvbuff) })"},
    {"ncclBroadcast", "", R"(
       communicates(comm, stream); isRank(root, comm);
       if (surely(root == comm.rank)) exchanges(Read, sendbuff, count, datatype);
       exchanges(Write, recvbuff, count, datatype))"},
    {"ncclBcast", "", R"(
       communicates(comm, stream); isRank(root, comm); forgets(buff);
       exchanges(surely(root != comm.rank) ? Write : Read, buff, count, datatype))"},
    {"ncclAllGather", "", R"(
       communicates(comm, stream); exchanges(Read, sendbuff, sendcount, datatype);
       exchanges(Write, recvbuff, sendcount * comm.ranks, datatype))"},
    {"ncclReduceScatter", "", R"(
       communicates(comm, stream); exchanges(Write, recvbuff, recvcount, datatype);
       exchanges(Read, sendbuff, recvcount * comm.ranks, datatype))"},
    {"ncclAlltoAll", "", R"(
       communicates(comm, stream);
       exchanges(Read, sendbuff, count * comm.ranks, datatype);
       exchanges(Write, recvbuff, count * comm.ranks, datatype))"},
    {"ncclSend ncclRecv", "", R"(
       communicates(comm, stream); isRank(peer, comm);
       exchanges(Read, ?sendbuff, count, datatype); exchanges(Write, ?recvbuff, count, datatype))"},
});

} // namespace

RowSet networkRows() { return {Vendor::Library, Rows, Shorthands}; }

} // namespace cudatidy
