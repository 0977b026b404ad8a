// cuFFT, cuRAND's host interface, cuSPARSE's generic interface and tensor maps,
// after their headers.
#include "evaluator/library/rows/Rows.h"

namespace cudatidy {
namespace {

constexpr auto Shorthands = std::to_array<Shorthand>({
    // The complex side of a real transform keeps half of the last axis.
    {"lastIn", "type n",
     "returns(type == CUFFT_C2R || type == CUFFT_Z2D ? n / 2 + 1 : n)"},
    {"lastOut", "type n",
     "returns(type == CUFFT_R2C || type == CUFFT_D2Z ? n / 2 + 1 : n)"},
    {"plans", "plan type lines n", R"(
       plan.type = type;
       plan.input = lines * lastIn(type, n);
       plan.output = lines * lastOut(type, n);
       plan.dense = 1)"},
    {"embedded", "rank n last embed stride distance batch", R"(
       index = 0;
       for (i < rank) index = index * embed[i] + (i == rank - 1 ? last : n[i]) - 1;
       returns((batch - 1) * distance + index * stride + 1))"},
    {"transforms", "plan type in out", R"(
       on(plan.stream);
       requires(plan.type == type, 'the plan was made for another type of transform');
       uses(OnDevice, Read, in, plan.input, none, plan.dense);
       uses(OnDevice, Write, out, plan.output, none, plan.dense))"},

    {"generates", "generator out n", R"(
       on(generator.stream);
       uses(generator.side, Write, out, n);
       blocks(generator.side != OnDevice))"},

    // By `cusparseIndexType_t`.
    {"indexBytes", "type", "returns(pick(type, 0, 2, 4, 8))"},
    {"sparseMatrix",
     "place rows columns nnz starts major minor values "
     "majorType minorType type",
     R"(
       creates(place, Handle);
       place.rows = rows; place.columns = columns; place.nnz = nnz;
       place.starts = starts;
       place.offsets = major; place.indices = minor; place.values = values;
       place.offsetBytes = indexBytes(majorType);
       place.indexBytes = indexBytes(minorType);
       place.valueBytes = dataBytes(type))"},
    {"sparse", "how a", R"(
       reads(a.offsets, a.starts, a.offsetBytes);
       reads(a.indices, a.nnz, a.indexBytes);
       uses(OnDevice, how, a.values, a.nnz, a.valueBytes))"},
    {"dense", "how a",
     "uses(OnDevice, how, a.values, a.count, a.valueBytes, a.dense)"},
    {"workspace", "p bytes", "if (maybe(p != 0)) updates(p, bytes, 1)"},
    {"multiplies", "opA a opB b c", R"(
       why = 'the shapes of the matrices must agree';
       equals(opB == 0 ? b.rows : b.columns, opA == 0 ? a.columns : a.rows, why);
       equals(c.rows, opA == 0 ? a.rows : a.columns, why);
       equals(c.columns, opB == 0 ? b.columns : b.rows, why))"},
});

constexpr auto Rows = std::to_array<Row>({
    // cuFFT.
    {"cufftCreate", "out", "makesHandle(*out)"},
    {"cufftPlan1d cufftMakePlan1d cufftPlan{2,3}d cufftMakePlan{2,3}d", "", R"(
       made = given(?workSize) ? plan : *plan;
       if (!given(?workSize)) makesHandle(made);
       if (given(?nz)) plans(made, type, nx * ?ny, ?nz);
       else if (given(?ny)) plans(made, type, nx, ?ny);
       else plans(made, type, ?batch, nx);
       answers(?workSize))"},
    {"cufftPlanMany cufftMakePlanMany{,64}", "", R"(
       made = given(?workSize) ? plan : *plan;
       if (!given(?workSize)) makesHandle(made);
       lines = batch;
       for (i < rank - 1) lines = lines * n[i];
       last = n[rank - 1];
       if (known(rank) && surely(inembed == 0 && onembed == 0))
         plans(made, type, lines, last);
       else if (known(rank) && surely(inembed != 0 && onembed != 0)) {
         made.type = type;
         made.input = embedded(rank, n, lastIn(type, last), inembed, istride, idist, batch);
         made.output = embedded(rank, n, lastOut(type, last), onembed, ostride, odist, batch);
         made.dense = 0
       }
       answers(?workSize))"},
    {"cufftExecC2C", "", "transforms(plan, CUFFT_C2C, idata, odata)"},
    {"cufftExecR2C", "", "transforms(plan, CUFFT_R2C, idata, odata)"},
    {"cufftExecC2R", "", "transforms(plan, CUFFT_C2R, idata, odata)"},
    {"cufftExecZ2Z", "", "transforms(plan, CUFFT_Z2Z, idata, odata)"},
    {"cufftExecD2Z", "", "transforms(plan, CUFFT_D2Z, idata, odata)"},
    {"cufftExecZ2D", "", "transforms(plan, CUFFT_Z2D, idata, odata)"},
    {"cufftXtExec", "", "on(plan.stream); reads(input); writes(output)"},
    // A callback may read and write elsewhere.
    {"cufftXtSet{,JIT}Callback cufftXtSetGPUs", "plan a b ?c ?d ?e",
     "forgets(plan); belongsTo(plan, unknown()); keeps(?caller_info)"},
    {"cufftSetWorkArea", "", "keeps(workArea)"},
    {"cufftSetAutoAllocation cufftGet{Size,Version,Property}", "", "answers()"},

    // cuRAND.
    {"curandCreateGenerator", "out type", R"(
       creates(*out, Handle);
       (*out).stream = Legacy; (*out).side = OnDevice; (*out).type = type)"},
    {"curandCreateGeneratorHost", "out type", R"(
       creates(*out, Handle);
       (*out).stream = Legacy; (*out).side = OnHost; (*out).type = type)"},
    {"curandGenerate{,LongLong,Uniform,UniformDouble,Poisson}",
     "generator out n ?lambda", "generates(generator, out, n)"},
    {"curandGenerate{,Log}Normal{,Double}", "generator out n mean deviation",
     R"(
       if (surely(generator.type < CURAND_RNG_QUASI_DEFAULT))
         multipleOf(n, 2, 'a pseudorandom generator makes normal numbers in pairs');
       generates(generator, out, n))"},
    {"curandSet{PseudoRandomGeneratorSeed,GeneratorOffset,GeneratorOrdering} "
     "curandSetQuasiRandomGeneratorDimensions curandGenerateSeeds "
     "curandGetVersion",
     "", "answers()"},

    // cuSPARSE.
    {"cusparseCreate{,Const}Csr",
     "out m n nnz a b values aType bType base type",
     "sparseMatrix(*out, m, n, nnz, m + 1, a, b, values, aType, bType, type)"},
    {"cusparseCreate{,Const}Csc",
     "out m n nnz a b values aType bType base type",
     "sparseMatrix(*out, m, n, nnz, n + 1, a, b, values, aType, bType, type)"},
    {"cusparseCreate{,Const}Coo", "out m n nnz a b values indexType base type",
     "sparseMatrix(*out, m, n, nnz, nnz, a, b, values, indexType, indexType, "
     "type)"},
    {"cusparseCreate{,Const}SpVec", "out n nnz a values indexType base type",
     "sparseMatrix(*out, n, 1, nnz, 0, 0, a, values, indexType, indexType, "
     "type)"},
    {"cusparseCreate{,Const}DnVec", "out n values type", R"(
       v = *out; creates(v, Handle);
       v.count = n; v.values = values; v.valueBytes = dataBytes(type); v.dense = 1)"},
    {"cusparseCreate{,Const}DnMat", "out m n ld values type order", R"(
       a = *out; creates(a, Handle);
       line = order == CUSPARSE_ORDER_COL ? m : n;
       atLeast(ld, line, 'a leading dimension spans a column in column-major order, and a row in row-major order');
       a.rows = m; a.columns = n; a.values = values; a.valueBytes = dataBytes(type);
       a.count = ld * ((order == CUSPARSE_ORDER_COL ? n : m) - 1) + line;
       a.dense = ld == line)"},
    {"cusparseDestroy{SpMat,SpVec,DnVec,DnMat}", "descriptor",
     "releases(descriptor, Handle)"},
    {"cusparse{SpMat,SpVec,DnVec,DnMat}SetValues", "a values",
     "a.values = values"},
    {"cusparse{Csr,Csc,Coo}SetPointers", "a offsets indices values",
     "a.offsets = offsets; a.indices = indices; a.values = values"},
    {"cusparse{SpMV,SpMM,SpVV,SDDMM,SparseToDense}_bufferSize", "", R"(
       *bufferSize = between(1, 0x7fffffff);
       (?matA).workspace = *bufferSize)"},
    {"cusparse{SpMV,SpMM,SDDMM}_preprocess", "",
     "on(handle.stream); workspace(externalBuffer)"},
    {"cusparseSpMV", "", R"(
       scales(handle, alpha, beta);
       why = 'the vectors must be as long as the sides of the matrix';
       atLeast(vecX.count, opA == 0 ? matA.columns : matA.rows, why);
       atLeast(vecY.count, opA == 0 ? matA.rows : matA.columns, why);
       sparse(Read, matA); dense(Read, vecX); dense(Update, vecY);
       workspace(externalBuffer, matA.workspace))"},
    {"cusparseSpMM", "", R"(
       scales(handle, alpha, beta); multiplies(opA, matA, opB, matB, matC);
       sparse(Read, matA); dense(Read, matB); dense(Update, matC);
       workspace(externalBuffer, matA.workspace))"},
    {"cusparseSDDMM", "", R"(
       scales(handle, alpha, beta); multiplies(opA, matA, opB, matB, matC);
       dense(Read, matA); dense(Read, matB); sparse(Update, matC);
       workspace(externalBuffer, matA.workspace))"},
    // Unlike cuBLAS, it can be captured with a result on the host.
    {"cusparseSpVV", "", R"(
       sparse(Read, vecX); dense(Read, vecY); workspace(externalBuffer);
       reducesTo(handle, result);
       blocks(handle.pointerMode == 0 && unknown()))"},
    {"cusparseAxpby cusparseScatter", "",
     "scales(handle, ?alpha, ?beta); sparse(Read, vecX); dense(Update, vecY)"},
    {"cusparseGather", "",
     "scales(handle); dense(Read, vecY); sparse(Write, vecX)"},
    {"cusparseSparseToDense", "",
     "scales(handle); sparse(Read, matA); dense(Write, matB); "
     "workspace(externalBuffer)"},
    {"cusparseXcoo2csr", "",
     "scales(handle); reads(cooRowInd, nnz); writes(csrSortedRowPtr, m + 1)"},
    {"cusparseXcsr2coo", "",
     "scales(handle); reads(csrSortedRowPtr, m + 1); writes(cooRowInd, nnz)"},

    // Tensor maps.
    {"cuTensorMapEncodeTiled",
     "map type rank address sizes strides box steps interleave swizzle l2 fill",
     R"(
       each = pick(type + 1, 0, 1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4);
       atLeast(rank, 1, 'a tensor has 1 to 5 axes');
       atMost(rank, 5, 'a tensor has 1 to 5 axes');
       multipleOf(offsetOf(address), 16, 'the tensor must start on a multiple of 16 bytes');
       reach = sizes[0] * each;
       for (i < min(rank, 5)) {
         atLeast(box[i], 1, 'each side of the box has 1 to 256 elements');
         atMost(box[i], 256, 'each side of the box has 1 to 256 elements');
         atLeast(steps[i], 1, 'each step is from 1 to 8');
         atMost(steps[i], 8, 'each step is from 1 to 8');
         if (i > 0) {
           multipleOf(strides[i - 1], 16, 'strides are in bytes, and leave out that of the first axis');
           reach = reach + (sizes[i] - 1) * strides[i - 1]
         }
       }
       if (surely(interleave == 0)) {
         multipleOf(box[0] * each, 16, 'a row of the box is moved 16 bytes at a time');
         atMost(box[0] * each, pick(swizzle, 0, 32, 64, 128), 'a row of the box must fit the swizzle');
         if (known(rank) && maybe(address != 0)) reads(address, reach, 1)
       }
       encodesTensorMap())"},
});

} // namespace

RowSet mathLibraryRows() { return {Vendor::Library, Rows, Shorthands}; }

} // namespace cudatidy
