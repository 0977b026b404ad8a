// The tables of summaries, and what their authors share.
#pragma once

#include "evaluator/Evaluator.h"

namespace cudatidy {

struct SummaryEntry {
  /// Separated by spaces. A name is `function`, `namespace::function` or
  /// `namespace::Class::member`, with only the outermost namespace. A class or
  /// a member may be `*`; a constructor is `new`, a destructor `delete` and a
  /// conversion `convert`.
  llvm::StringRef Names;
  unsigned Parameters; ///< At least.
  Summary Summarise;
};

llvm::ArrayRef<SummaryEntry> runtimeControlSummaries();
llvm::ArrayRef<SummaryEntry> cLibrarySummaries();
llvm::ArrayRef<SummaryEntry> callableSummaries();
llvm::ArrayRef<SummaryEntry> mapSummaries();
llvm::ArrayRef<SummaryEntry> iteratorSummaries();
llvm::ArrayRef<SummaryEntry> pointerSummaries();
llvm::ArrayRef<SummaryEntry> mathSummaries();
llvm::ArrayRef<SummaryEntry> inputSummaries();
llvm::ArrayRef<SummaryEntry> containerSummaries();
llvm::ArrayRef<SummaryEntry> intrinsicSummaries();
llvm::ArrayRef<SummaryEntry> asyncCopySummaries();
llvm::ArrayRef<SummaryEntry> atomicSummaries();
llvm::ArrayRef<SummaryEntry> barrierSummaries();
llvm::ArrayRef<SummaryEntry> groupSummaries();
llvm::ArrayRef<SummaryEntry> collectiveSummaries();
llvm::ArrayRef<SummaryEntry> deviceAlgorithmSummaries();
llvm::ArrayRef<SummaryEntry> tensorSummaries();
llvm::ArrayRef<SummaryEntry> frameworkSummaries();

inline bool noEffect(Evaluator & /*E*/, Call & /*C*/) { return true; }
template <Summary Inner> bool inKernel(Evaluator &E, Call &C) {
  return E.onDevice() && Inner(E, C);
}
/// For a call that only answers through its pointers to numbers and structs.
bool query(Evaluator &E, Call &C);
/// For a function of CUDA or its libraries that has no summary and no row.
bool otherRuntimeCall(Evaluator &E, Call &C);
/// For `=`, `+=` and the like on a library's number type, such as `__half`.
bool updateNumber(Evaluator &E, Call &C);

/// The names that \p Function may be listed under, the most specific first.
std::vector<std::string> keysOf(const clang::FunctionDecl &Function);
/// The callee's name, less the suffix that the toolkit's macros may add.
llvm::StringRef nameOf(const Call &C);
/// What argument \p Index pointed to before any conversion to `void *`.
clang::QualType pointeeOf(const Call &C, size_t Index);
/// The class template specialisation that \p Type is or points to, or null.
const clang::ClassTemplateSpecializationDecl *instanceOf(clang::QualType Type);

enum class ThreadScope : uint8_t { System, Device, Block, Thread };
/// The `cuda::thread_scope` among the template arguments of \p Type.
ThreadScope threadScopeOf(clang::QualType Type);
ThreadScope threadScopeOf(const clang::EnumDecl &Scopes, int64_t Value);
/// The thread's rank in the group that \p C is called on or with; null if not
/// known.
Term rankInGroup(Evaluator &E, const Call &C);

/// Argument \p Index, a number or a `cuda::aligned_size_t`.
Term sizeAt(Evaluator &E, const Call &C, size_t Index);
/// The argument for the parameter called \p Name, or else \p Otherwise.
Term argumentNamed(const Call &C, llvm::StringRef Name, Term Otherwise = {});

/// Adds the event for a call of the runtime, which is taken to succeed.
template <typename T> T &emitApi(Evaluator &E, Call &C) {
  T &Added = E.emit<T>(C.Site);
  Added.Function = nameOf(C);
  Added.Call = llvm::dyn_cast_if_present<clang::CallExpr>(C.Site);
  C.Result = E.pool().constant(0);
  return Added;
}

inline ByteCount byteCount(const Evaluator &E, const Call &C, size_t Index) {
  return {C.Values[Index], C.Arguments[Index], E.scaleOf(C.Values[Index])};
}

/// Makes an object and the event of its allocation.
Allocation &allocateObject(Evaluator &E, Call &C, Space Where, Family From,
                           Term Bytes);

/// Records an access of \p Bytes bytes that a library makes.
llvm::SmallVector<Access *, 2> accessBytes(Evaluator &E, const Call &C,
                                           Term Pointer, int64_t Bytes,
                                           Access::Mode How);

/// Whether Thrust's device system is CUDA, where \p Function is Thrust's.
bool thrustUsesGpu(const clang::FunctionDecl &Function);
/// What \p Type points to, if it is an iterator that is held as a pointer.
clang::QualType iteratedType(clang::QualType Type);
/// Whether \p Type is one of Thrust's wrappers of a device pointer.
bool isDeviceIterator(clang::QualType Type);
/// Gives the tensor map at argument 0 of \p C its box.
bool encodeTensorMap(Evaluator &E, Call &C);

/// Calls argument \p Index of \p C, a function or functor, with the arguments
/// after it. Says whether it is known what that calls.
bool invokeArgument(Evaluator &E, Call &C, size_t Index);

/// Gives \p C the value of its argument \p Index in another lane.
WarpOperation &shuffle(Evaluator &E, Call &C, size_t Index, Term Width);
/// Gives \p C a result that all of each \p Size consecutive threads agree on.
void agree(Evaluator &E, Call &C, Term Seed, Term Size);

} // namespace cudatidy
