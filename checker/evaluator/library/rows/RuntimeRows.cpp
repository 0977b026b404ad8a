// The runtime's and the driver's memory, streams, events, GPUs and launches,
// after cuda_runtime_api.h and cuda.h.
#include "evaluator/library/rows/Rows.h"

namespace cudatidy {
namespace {

constexpr auto Shorthands = std::to_array<Shorthand>({
    {"reads", "p count each", "uses(OnDevice, Read, p, count, each)"},
    {"writes", "p count each", "uses(OnDevice, Write, p, count, each)"},
    {"updates", "p count each", "uses(OnDevice, Update, p, count, each)"},
    {"stops", "", "assumes(0)"},
    {"abs", "x", "returns(max(x, -x))"},
    // A row is padded to this on every current GPU.
    {"padded", "width", "returns((width + 511) / 512 * 512)"},
    {"texelBytes", "format",
     "returns((format.x + format.y + format.z + format.w) / 8)"},
    // By `cudaMemLocationType` and `cudaMemAllocationType`.
    {"poolSpace", "properties", R"(
       returns(properties.allocType == 2 ? Managed
               : properties.location.type == 1 ? Device : Pinned))"},
    {"rows", "p pitch width height", R"(
       if (maybe(height > 1))
         atLeast(pitch, width, 'a pitch is in bytes, and spans at least a row');
       returns(pitched(p, pitch)))"},
    {"makesArray", "place format width height depth", R"(
       allocates(place, Array, none);
       place.texel = texelBytes(format);
       place.width = width;
       place.height = max(height, 1);
       place.depth = max(depth, 1))"},
    {"partOfArray", "array x y width height", R"(
       why = 'the width and the offset in a row are in bytes, and the height in rows';
       atMost(x + width, array.width * array.texel, why);
       atMost(y + height, array.height, why);
       returns(array))"},
    {"volume", "memory at extent width", R"(
       if (maybe(extent.height > 1 || extent.depth > 1))
         atLeast(memory.pitch, width, 'a pitch is in bytes, and spans at least a row');
       if (surely(extent.depth > 1))
         atLeast(memory.ysize, extent.height, 'ysize is the number of rows in a slice');
       start = given(at) ? (at.z * memory.ysize + at.y) * memory.pitch + at.x : 0;
       returns(pitched(memory.ptr + start, memory.pitch,
                       (memory.ysize - extent.height) * (extent.depth - 1))))"},
    {"volumeOfArray", "array at extent", R"(
       why = 'where an array takes part, an extent is in elements';
       atMost(at.x + extent.width, array.width, why);
       atMost(at.y + extent.height, array.height, why);
       atMost(at.z + extent.depth, array.depth, why);
       returns(array))"},
    {"copiesVolume", "p kind", R"(
       from = !surely(p.srcArray == 0);
       to = !surely(p.dstArray == 0);
       width = from ? p.extent.width * p.srcArray.texel
               : to ? p.extent.width * p.dstArray.texel : p.extent.width;
       copies(to ? volumeOfArray(p.dstArray, p.dstPos, p.extent)
                 : volume(p.dstPtr, p.dstPos, p.extent, width),
              from ? volumeOfArray(p.srcArray, p.srcPos, p.extent)
                   : volume(p.srcPtr, p.srcPos, p.extent, width),
              width, kind, p.extent.height * p.extent.depth))"},
    // By `CUmemorytype`.
    {"driverSide", "type host device array pitch x y", R"(
       returns(type == 3 ? array
               : pitched((type == 1 ? host : device) + y * pitch + x, pitch)))"},
    {"launchesPacked", "kernel arguments shared cooperative grid block",
     "launches(kernel, arguments, shared, cooperative, grid.x, grid.y, grid.z, "
     "block.x, block.y, block.z)"},
});

constexpr auto Rows = std::to_array<Row>({
    // Memory.
    {"cudaMalloc cuMemAlloc", "out bytes", "allocates(*out, Device, bytes)"},
    {"cudaMallocManaged cuMemAllocManaged", "out bytes ?flags",
     "allocates(*out, Managed, bytes)"},
    {"cudaMallocHost cudaHostAlloc cuMemAllocHost cuMemHostAlloc",
     "out bytes ?flags", "allocates(*out, Pinned, bytes)"},
    {"cudaMallocAsync cuMemAllocAsync", "out bytes stream",
     "on(stream); allocates(*out, Device, bytes)"},
    {"cudaMallocAsync cudaMallocFromPoolAsync cuMemAllocFromPoolAsync",
     "out bytes pool stream",
     "on(stream); runsOn(pool.device); allocates(*out, pool.space, bytes)"},
    {"cudaMemPoolCreate cuMemPoolCreate", "out properties", R"(
       creates(*out, Handle);
       (*out).space = poolSpace(properties);
       (*out).device = properties.location.id)"},
    {"cudaDeviceGetDefaultMemPool cudaDeviceGetMemPool", "out device",
     "creates(*out, Handle); (*out).space = Device; (*out).device = device"},
    {"cudaMallocPitch cuMemAllocPitch", "out pitch width height ?each", R"(
       *pitch = padded(width);
       allocates(*out, Device, padded(width) * height, width))"},
    {"cudaMalloc3D", "out extent", R"(
       out.pitch = padded(extent.width);
       out.xsize = extent.width;
       out.ysize = extent.height;
       allocates(out.ptr, Device, out.pitch * extent.height * extent.depth,
                 extent.width))"},
    {"cudaFree cuMemFree cudaFreeAsync cuMemFreeAsync", "pointer ?stream",
     "on(stream); releases(pointer, Device)"},
    {"cudaFreeHost cuMemFreeHost", "pointer", "releases(pointer, Pinned)"},
    {"cudaHostRegister cuMemHostRegister", "pointer bytes flags",
     "uses(Anywhere, Read, pointer, bytes, 1); pins(pointer)"},
    {"cudaHostGetDevicePointer cuMemHostGetDevicePointer", "out pointer flags",
     "*out = pointer; maps(pointer)"},
    {"cudaGetSymbolAddress", "out variable",
     "*out = addressOnDevice(symbol(variable))"},

    // Copies and fills.
    {"cudaMemcpy cudaMemcpyAsync", "to from bytes kind ?stream",
     "on(stream); copies(to, from, bytes, kind)"},
    {"cudaMemcpyToSymbol{,Async}", "to from bytes offset kind ?stream",
     "on(stream); copies(symbol(to, offset), from, bytes, kind)"},
    {"cudaMemcpyFromSymbol{,Async}", "to from bytes offset kind ?stream",
     "on(stream); copies(to, symbol(from, offset), bytes, kind)"},
    // With no stream of its own it is ordered with all work, as one that is not
    // known is.
    {"cudaMemcpyPeer{,Async} cuMemcpyPeer{,Async}",
     "to toDevice from fromDevice bytes ?stream",
     "on(given(stream) ? stream : unknown()); copies(to, from, bytes)"},
    {"cudaMemcpy2D{,Async}",
     "to toPitch from fromPitch width height kind ?stream",
     R"(on(stream);
        copies(rows(to, toPitch, width, height), rows(from, fromPitch, width, height), width,
               kind, height))"},
    {"cudaMemcpy3D{,Async}", "p ?stream",
     "on(stream); copiesVolume(p, p.kind)"},
    {"cudaMemcpy3DPeer{,Async}", "p ?stream",
     "on(given(stream) ? stream : unknown()); copiesVolume(p)"},
    {"cuMemcpy{,Async} cuMemcpyDtoD{,Async}", "to from bytes ?stream",
     "on(stream); copies(to, from, bytes)"},
    {"cuMemcpyHtoD{,Async}", "to from bytes ?stream",
     "on(stream); copies(to, from, bytes, 1)"},
    {"cuMemcpyDtoH{,Async}", "to from bytes ?stream",
     "on(stream); copies(to, from, bytes, 2)"},
    {"cuMemcpy2D{,Async,Unaligned}", "p ?stream", R"(
       on(stream);
       copies(driverSide(p.dstMemoryType, p.dstHost, p.dstDevice, p.dstArray,
                         p.dstPitch, p.dstXInBytes, p.dstY),
              driverSide(p.srcMemoryType, p.srcHost, p.srcDevice, p.srcArray,
                         p.srcPitch, p.srcXInBytes, p.srcY),
              p.WidthInBytes, none, p.Height))"},
    {"cudaMemset{,Async} cuMemsetD8{,Async}", "to value bytes ?stream",
     "on(stream); fills(to, value, bytes)"},
    {"cuMemsetD16{,Async}", "to value count ?stream",
     "on(stream); fills(to, value == 0 ? 0 : unknown(), count * 2)"},
    {"cuMemsetD32{,Async}", "to value count ?stream",
     "on(stream); fills(to, value == 0 ? 0 : unknown(), count * 4)"},
    {"cudaMemset2D{,Async} cuMemsetD2D8{,Async}",
     "to pitch value width height ?stream",
     "on(stream); fills(pitched(to, pitch), value, width, height)"},
    {"cudaMemset3D{,Async}", "to value extent ?stream", R"(
       on(stream);
       fills(volume(to, none, extent, extent.width), value, extent.width,
             extent.height * extent.depth))"},

    // Arrays and textures.
    {"cudaCreateChannelDesc", "x y z w f",
     "result.x = x; result.y = y; result.z = z; result.w = w; result.f = f"},
    {"cudaMallocArray", "out format width height flags",
     "makesArray(*out, format, width, height, 1)"},
    {"cudaMalloc3DArray", "out format extent flags",
     "makesArray(*out, format, extent.width, extent.height, extent.depth)"},
    {"cudaFreeArray cuArrayDestroy", "array", "releases(array, Array)"},
    {"cudaMemcpy2DToArray{,Async}",
     "to x y from pitch width height kind ?stream",
     R"(on(stream);
        copies(partOfArray(to, x, y, width, height), rows(from, pitch, width, height),
               width, kind, height))"},
    {"cudaMemcpy2DFromArray{,Async}",
     "to pitch from x y width height kind ?stream",
     R"(on(stream);
        copies(rows(to, pitch, width, height), partOfArray(from, x, y, width, height),
               width, kind, height))"},
    {"cudaMemcpyToArray{,Async}", "to x y from bytes kind ?stream", R"(
       atMost(bytes, to.width * to.texel * to.height, 'that is all that the array holds');
       on(stream); copies(to, from, bytes, kind, 1))"},
    {"cudaMemcpyFromArray{,Async}", "to from x y bytes kind ?stream", R"(
       atMost(bytes, from.width * from.texel * from.height, 'that is all that the array holds');
       on(stream); copies(to, from, bytes, kind, 1))"},
    {"cudaCreateTextureObject cudaCreateSurfaceObject",
     "out resource ?sampling ?view", R"(
       creates(*out, Handle);
       belongsTo(*out, currentDevice());
       line = resource.res.linear;
       plane = resource.res.pitch2D;
       if (surely(resource.resType == cudaResourceTypeLinear)) {
         reads(line.devPtr, line.sizeInBytes, 1);
         samples(*out, line.devPtr)
       } else if (surely(resource.resType == cudaResourceTypePitch2D)) {
         width = plane.width * texelBytes(plane.desc);
         atLeast(plane.pitchInBytes, width, 'the pitch is in bytes, and the width in elements');
         multipleOf(plane.pitchInBytes, 32, 'take the pitch from cudaMallocPitch');
         reads(plane.devPtr, plane.pitchInBytes * (plane.height - 1) + width, 1);
         samples(*out, plane.devPtr)
       } else
         samples(*out, resource.res.array.array))"},
    {"cudaDestroyTextureObject cudaDestroySurfaceObject cudaMemPoolDestroy "
     "cuMemPoolDestroy",
     "handle", "releases(handle, Handle)"},

    // Streams and events.
    {"cudaStreamCreate{,WithFlags,WithPriority} cuStreamCreate{,WithPriority}",
     "out ?flags ?priority", "creates(*out, Stream, flags)"},
    {"cudaEventCreate{,WithFlags} cuEventCreate", "out ?flags",
     "creates(*out, Event, flags)"},
    {"{cuda,cu}StreamDestroy", "stream", "releases(stream, Stream)"},
    {"{cuda,cu}EventDestroy", "event", "releases(event, Event)"},
    {"cudaDeviceSynchronize cudaThreadSynchronize cuCtxSynchronize", "",
     "waitsFor()"},
    {"{cuda,cu}{Stream,Event}Synchronize", "what", "waitsFor(what)"},
    // Code that polls goes on only once the work is done.
    {"{cuda,cu}{Stream,Event}Query", "what",
     "waitsFor(what); returns(between(0, 999))"},
    {"{cuda,cu}StreamWaitEvent", "stream event ?flags",
     "waitsFor(event, stream, flags)"},
    {"{cuda,cu}EventRecord{,WithFlags}", "event stream ?flags",
     "records(event, stream, flags)"},
    {"{cuda,cu}EventElapsedTime", "out start end",
     "expects(start); expects(end); answers(out)"},
    {"{cuda,cu}LaunchHostFunc", "stream function data",
     "on(stream); callsBack(function, data)"},
    {"{cuda,cu}StreamAddCallback", "stream function data flags",
     "on(stream); callsBack(function, stream, 0, data)"},

    // GPUs. A context stands for its GPU.
    {"cudaGetDeviceCount cuDeviceGetCount", "out", "*out = between(1, 16)"},
    {"cudaGetDevice cuCtxGetDevice", "out", "*out = currentDevice()"},
    {"cudaSetDevice", "device", "choosesDevice(device)"},
    {"cudaDeviceReset cudaThreadExit", "", "resetsDevice()"},
    {"cudaDeviceEnablePeerAccess", "peer flags", "allowsPeer(peer)"},
    {"cuCtxEnablePeerAccess {cuda,cu}MemPoolSetAccess", "", "allowsPeer()"},
    {"cuDeviceGet", "out ordinal", "*out = ordinal"},
    {"cuDevicePrimaryCtxRetain", "out device",
     "creates(*out, Handle); (*out).device = device"},
    {"cuCtxCreate", "",
     "creates(*pctx, Handle); (*pctx).device = dev; choosesDevice(dev)"},
    {"cuCtxSetCurrent cuCtxPushCurrent", "context",
     "choosesDevice(context.device)"},
    {"cuCtxPopCurrent", "", "answers(); choosesDevice()"},
    {"cuCtxDestroy", "context",
     "waitsFor(); releases(context, Handle); choosesDevice()"},

    // Launches.
    {"cudaLaunchKernel", "kernel grid block arguments shared stream",
     "on(stream); launchesPacked(kernel, arguments, shared, 0, grid, block)"},
    {"cudaLaunchCooperativeKernel", "kernel grid block arguments shared stream",
     "on(stream); launchesPacked(kernel, arguments, shared, 1, grid, block)"},
    {"cuLaunchKernel cuLaunchCooperativeKernel",
     "kernel gx gy gz bx by bz shared stream arguments ?extra", R"(
       on(stream);
       launches(kernel, arguments, shared, !given(extra), gx, gy, gz, bx, by, bz))"},
    {"cuModuleGetFunction cudaLibraryGetKernel cuLibraryGetKernel",
     "out module name", "*out = kernelNamed(name)"},
    {"cudaGetFuncBySymbol cudaGetKernel cuKernelGetFunction", "out kernel",
     "*out = kernel"},

    // These order nothing, and touch no buffer.
    {"cuda{Get,PeekAt}LastError {cuda,cu}GetError{String,Name} "
     "cuda{Set,Get}DeviceFlags cudaDevice{Get,Set}{Limit,CacheConfig} "
     "cudaDevice{Get,Set}SharedMemConfig cudaFuncSet{Cache,SharedMem}Config "
     "cudaFuncGetAttributes {cuda,cu}MemGetInfo {cuda,cu}DriverGetVersion "
     "cudaRuntimeGetVersion cudaGetSymbolSize {cuda,cu}DeviceCanAccessPeer "
     "cudaDeviceDisablePeerAccess cudaDeviceGetP2PAttribute "
     "{cuda,cu}MemAdvise {cuda,cu}MemPrefetchAsync cudaStreamAttachMemAsync "
     "cudaDeviceGetStreamPriorityRange cudaProfiler{Start,Stop} "
     "cudaHostUnregister cuMemHostUnregister cudaPointerGetAttributes "
     "cudaMemPool{SetAttribute,TrimTo} "
     "cudaStreamGet{Priority,Flags,Id,Attribute} cudaStreamSetAttribute "
     "cudaCtxResetPersistingL2Cache cudaArrayGetInfo cudaGetChannelDesc "
     "cuInit cuDeviceGetAttribute cuDeviceTotalMem cuFuncGetAttribute "
     "cuCtxGetCurrent cuModule{Load,LoadData,Unload} cuDevicePrimaryCtxRelease",
     "", "answers()"},
});

} // namespace

RowSet runtimeRows() { return {Vendor::Runtime, Rows, Shorthands}; }

} // namespace cudatidy
