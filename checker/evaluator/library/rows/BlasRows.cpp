// cuBLAS, after cublas_api.h and the reference BLAS. Matrices are stored by
// columns. A transposition, a side and a pointer mode of 0 are "none", "left"
// and "host".
#include "evaluator/library/rows/Rows.h"

namespace cudatidy {
namespace {

constexpr auto Shorthands = std::to_array<Shorthand>({
    // A library is compiled for the legacy default stream.
    {"libraryStream", "stream", "returns(stream == 0 ? Legacy : stream)"},
    {"makesHandle", "place", R"(
       creates(place, Handle);
       belongsTo(place, currentDevice());
       place.stream = Legacy;
       place.pointerMode = 0)"},
    // By `cudaDataType`.
    {"dataBytes", "type", R"(
       returns(pick(type, 4, 8, 2, 1, 8, 16, 4, 2, 1, 2, 4, 8, 4, 8, 2, 4, 0, 0, 0, 0,
                    2, 4, 2, 4, 8, 16, 8, 16, 1, 1, 1)))"},
    {"scalar", "handle p",
     "uses(handle.pointerMode == 0 ? HostScalar : DeviceScalar, Read, p, 1)"},
    {"scales", "handle alpha beta",
     "on(handle.stream); scalar(handle, alpha); scalar(handle, beta)"},
    {"reducesTo", "handle p", R"(
       on(handle.stream);
       uses(handle.pointerMode == 0 ? HostScalar : DeviceScalar, Write, p, 1);
       blocks(handle.pointerMode == 0))"},
    {"vector", "how x n step type more", R"(
       count = 1 + (n - 1) * abs(step) + (given(more) ? more : 0);
       if (maybe(n > 0))
         uses(OnDevice, how, x, count, dataBytes(type), step == 1 && !given(more)))"},
    {"leads", "ld rows", R"(
       atLeast(ld, rows, 'a leading dimension is at least the number of rows that the matrix is stored with, before any transposition'))"},
    {"matrix", "how a rows columns ld type more", R"(
       leads(ld, rows);
       count = ld * (columns - 1) + rows + (given(more) ? more : 0);
       if (maybe(rows > 0) && maybe(columns > 0))
         uses(OnDevice, how, a, count, dataBytes(type), ld == rows && !given(more)))"},
    // One that has so many rows and columns after its transposition.
    {"factor", "trans a rows columns ld type more", R"(
       matrix(Read, a, trans == 0 ? rows : columns, trans == 0 ? columns : rows,
              ld, type, more))"},
    {"apart", "out in", R"(
       if (surely(out == in) && maybe(out != 0))
         requires(0, 'its result may not overlap a factor'))"},
    {"transfersVector", "n each x xStep y yStep kind", R"(
       if (surely(xStep == 1 && yStep == 1)) copies(y, x, n * each, kind);
       else copies(pitched(y, yStep * each), pitched(x, xStep * each), 1 * each, kind, n))"},
    {"transfersMatrix", "rows columns each a lda b ldb kind", R"(
       leads(lda, rows); leads(ldb, rows);
       copies(pitched(b, ldb * each), pitched(a, lda * each), rows * each, kind, columns))"},
});

constexpr auto Rows = std::to_array<Row>({
    {"{cublas,cusparse,cudnn}Create", "out", "makesHandle(*out)"},
    {"{cublas,cusparse,cudnn,cufft}Destroy curandDestroyGenerator", "handle",
     "waitsFor(); releases(handle, Handle)"},
    {"{cublas,cusparse,cudnn,cufft,curand}SetStream", "handle stream",
     "handle.stream = libraryStream(stream)"},
    {"{cublas,cusparse,cudnn}GetStream", "handle out", "*out = handle.stream"},
    {"{cublas,cusparse}SetPointerMode", "handle mode",
     "handle.pointerMode = mode"},
    {"{cublas,cusparse}GetPointerMode", "handle out",
     "*out = handle.pointerMode"},
    {"cublasSetWorkspace", "",
     "updates(workspace, workspaceSizeInBytes, 1); keeps(workspace)"},
    {"cublas{Set,Get}{MathMode,AtomicsMode,SmCountTarget,EmulationStrategy} "
     "cublasGet{Version,Property,StatusName,StatusString}",
     "", "answers()"},

    {"cublasSetVector{,Async}", "n each x xStep y yStep ?stream",
     "on(libraryStream(stream)); transfersVector(n, each, x, xStep, y, yStep, "
     "1)"},
    {"cublasGetVector{,Async}", "n each x xStep y yStep ?stream",
     "on(libraryStream(stream)); transfersVector(n, each, x, xStep, y, yStep, "
     "2)"},
    {"cublasSetMatrix{,Async}", "m n each a lda b ldb ?stream",
     "on(libraryStream(stream)); transfersMatrix(m, n, each, a, lda, b, ldb, "
     "1)"},
    {"cublasGetMatrix{,Async}", "m n each a lda b ldb ?stream",
     "on(libraryStream(stream)); transfersMatrix(m, n, each, a, lda, b, ldb, "
     "2)"},

    // Level 1.
    {"cublas{S,D,Sc,Dz}{nrm2,asum} cublasI{s,d,c,z}a{max,min} "
     "cublas{Nrm2,Asum,Iamax,Iamin}Ex",
     "",
     "if (maybe(incx > 0)) vector(Read, x, n, incx, ?xType); "
     "reducesTo(handle, result)"},
    {"cublas{S,D}dot cublas{C,Z}dot{u,c} cublasDot{,c}Ex", "", R"(
       vector(Read, x, n, incx, ?xType); vector(Read, y, n, incy, ?yType);
       reducesTo(handle, result))"},
    {"cublas{S,D,C,Z,Cs,Zd}scal cublasScalEx", "",
     "scales(handle, alpha); if (maybe(incx > 0)) vector(Update, x, n, incx, "
     "?xType)"},
    {"cublas{S,D,C,Z}axpy cublasAxpyEx", "", R"(
       scales(handle, alpha);
       vector(Read, x, n, incx, ?xType); vector(Update, y, n, incy, ?yType))"},
    {"cublas{S,D,C,Z}copy cublasCopyEx", "", R"(
       scales(handle);
       vector(Read, x, n, incx, ?xType); vector(Write, y, n, incy, ?yType))"},
    {"cublas{S,D,C,Z}{swap,rot} cublas{Cs,Zd}rot cublas{S,D}rotm "
     "cublas{Swap,Rot,Rotm}Ex",
     "", R"(
       scales(handle, ?c, ?s); scalar(handle, ?param);
       vector(Update, x, n, incx, ?xType); vector(Update, y, n, incy, ?yType))"},

    // Level 2.
    {"cublas{S,D,C,Z}gemv{,StridedBatched}", "", R"(
       scales(handle, alpha, beta); apart(y, x);
       more = ?batchCount - 1;
       matrix(Read, A, m, n, lda, none, more * ?strideA);
       vector(Read, x, trans == 0 ? n : m, incx, none, more * ?stridex);
       vector(Update, y, trans == 0 ? m : n, incy, none, more * ?stridey))"},
    {"cublas{S,D,C,Z}gbmv", "", R"(
       scales(handle, alpha, beta); leads(lda, kl + ku + 1); reads(A);
       vector(Read, x, trans == 0 ? n : m, incx);
       vector(Update, y, trans == 0 ? m : n, incy))"},
    {"cublas{S,D,C,Z}symv cublas{C,Z}hemv", "", R"(
       scales(handle, alpha, beta); matrix(Read, A, n, n, lda);
       vector(Read, x, n, incx); vector(Update, y, n, incy))"},
    {"cublas{S,D}sbmv cublas{C,Z}hbmv", "", R"(
       scales(handle, alpha, beta); leads(lda, k + 1); reads(A);
       vector(Read, x, n, incx); vector(Update, y, n, incy))"},
    {"cublas{S,D}spmv cublas{C,Z}hpmv", "", R"(
       scales(handle, alpha, beta); reads(AP, n * (n + 1) / 2);
       vector(Read, x, n, incx); vector(Update, y, n, incy))"},
    {"cublas{S,D,C,Z}tr{mv,sv}", "",
     "scales(handle); matrix(Read, A, n, n, lda); vector(Update, x, n, incx)"},
    {"cublas{S,D,C,Z}tb{mv,sv}", "",
     "scales(handle); leads(lda, k + 1); reads(A); vector(Update, x, n, incx)"},
    {"cublas{S,D,C,Z}tp{mv,sv}", "",
     "scales(handle); reads(AP, n * (n + 1) / 2); vector(Update, x, n, incx)"},
    {"cublas{S,D}ger cublas{C,Z}ger{u,c}", "", R"(
       scales(handle, alpha); vector(Read, x, m, incx); vector(Read, y, n, incy);
       matrix(Update, A, m, n, lda))"},
    {"cublas{S,D,C,Z}syr{,2} cublas{C,Z}her{,2}", "", R"(
       scales(handle, alpha); vector(Read, x, n, incx); vector(Read, ?y, n, ?incy);
       matrix(Update, A, n, n, lda))"},
    {"cublas{S,D}spr{,2} cublas{C,Z}hpr{,2}", "", R"(
       scales(handle, alpha); vector(Read, x, n, incx); vector(Read, ?y, n, ?incy);
       updates(AP, n * (n + 1) / 2))"},

    // Level 3.
    {"cublas{S,D,C,Z,H}gemm{,StridedBatched} cublas{C,Z}gemm3m "
     "cublas{Sg,Cg,G}emmEx cublasCgemm3m{Ex,StridedBatched} "
     "cublasGemmStridedBatchedEx",
     "", R"(
       scales(handle, alpha, beta); apart(C, A); apart(C, B);
       more = ?batchCount - 1;
       factor(transa, A, m, k, lda, ?Atype, more * ?strideA);
       factor(transb, B, k, n, ldb, ?Btype, more * ?strideB);
       matrix(Update, C, m, n, ldc, ?Ctype, more * ?strideC))"},
    {"cublas{S,D,C,Z,H}gemmBatched cublasGemmBatchedEx", "", R"(
       scales(handle, alpha, beta);
       leads(lda, transa == 0 ? m : k); leads(ldb, transb == 0 ? k : n); leads(ldc, m);
       reads(Aarray, batchCount); reads(Barray, batchCount); reads(Carray, batchCount);
       keeps(Carray);
       if (known(batchCount)) for (i < batchCount) {
         factor(transa, Aarray[i], m, k, lda, ?Atype);
         factor(transb, Barray[i], k, n, ldb, ?Btype);
         matrix(Update, Carray[i], m, n, ldc, ?Ctype)
       })"},
    {"cublas{S,D,C,Z}syr{k,2k,kx} cublas{C,Z}her{k,2k,kx} "
     "cublasC{syrk,herk}{,3m}Ex",
     "", R"(
       scales(handle, alpha, beta);
       factor(trans, A, n, k, lda, ?Atype); factor(trans, ?B, n, k, ?ldb);
       matrix(Update, C, n, n, ldc, ?Ctype))"},
    {"cublas{S,D,C,Z}{symm,trmm} cublas{C,Z}hemm", "", R"(
       scales(handle, alpha, ?beta); order = side == 0 ? m : n;
       matrix(Read, A, order, order, lda); matrix(Read, B, m, n, ldb);
       matrix(Update, C, m, n, ldc))"},
    {"cublas{S,D,C,Z}trsm", "", R"(
       scales(handle, alpha); order = side == 0 ? m : n;
       matrix(Read, A, order, order, lda); matrix(Update, B, m, n, ldb))"},
    // A matrix whose factor is 0 is not read.
    {"cublas{S,D,C,Z}geam", "", R"(
       scales(handle, alpha, beta);
       if (maybe(A != 0)) factor(transa, A, m, n, lda);
       if (surely(B != 0) && surely(B != C) && surely(B != A)) {
         leads(ldb, transb == 0 ? m : n); reads(B)
       }
       matrix(Write, C, m, n, ldc))"},
    {"cublas{S,D,C,Z}dgmm", "", R"(
       scales(handle); matrix(Read, A, m, n, lda);
       vector(Read, x, mode == 0 ? m : n, incx); matrix(Write, C, m, n, ldc))"},
});

} // namespace

RowSet blasRows() { return {Vendor::Library, Rows, Shorthands}; }

} // namespace cudatidy
