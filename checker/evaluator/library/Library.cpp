#include "evaluator/library/Library.h"

#include "evaluator/library/Summaries.h"
#include "evaluator/library/rows/Rows.h"
#include "frontend/CudaDecls.h"
#include "syntax/CallGraph.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudatidy {
namespace {

llvm::StringSet<> wordsOf(StringRef Text) {
  llvm::StringSet<> Words;
  for (const StringRef Word : llvm::split(Text, ' '))
    Words.insert(Word);
  return Words;
}

StringRef identifier(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : StringRef();
}

StringRef namespaceOf(const Decl &D) {
  StringRef Outermost;
  for (const DeclContext *C = D.getDeclContext(); C; C = C->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(C))
      Outermost = Namespace->getName();
  return Outermost;
}

StringRef classOf(const FunctionDecl &Function) {
  return identifier(dyn_cast<CXXRecordDecl>(Function.getDeclContext()));
}

StringRef plainName(StringRef Name) {
  for (const StringRef Suffix : {"_ptds", "_ptsz", "_64", "_v2", "_v3", "_v4"})
    Name.consume_back(Suffix);
  // An atomic's scope.
  for (const StringRef Suffix : {"_block", "_system"})
    if (Name.starts_with("atomic"))
      Name.consume_back(Suffix);
  return Name;
}

std::string memberName(const FunctionDecl &Function) {
  if (isa<CXXConstructorDecl>(Function))
    return "new";
  if (isa<CXXDestructorDecl>(Function))
    return "delete";
  if (isa<CXXConversionDecl>(Function))
    return "convert";
  return plainName(Function.getNameAsString()).str();
}

const llvm::StringMap<const SummaryEntry *> &table() {
  static const auto Table = [] {
    llvm::StringMap<const SummaryEntry *> All;
    for (const auto Entries :
         {runtimeControlSummaries(), cLibrarySummaries(), callableSummaries(),
          mapSummaries(), iteratorSummaries(), pointerSummaries(),
          mathSummaries(), inputSummaries(), containerSummaries(),
          intrinsicSummaries(), asyncCopySummaries(), atomicSummaries(),
          barrierSummaries(), groupSummaries(), collectiveSummaries(),
          deviceAlgorithmSummaries(), tensorSummaries(), frameworkSummaries()})
      for (const SummaryEntry &Entry : Entries)
        for (const StringRef Name : llvm::split(Entry.Names, ' '))
          if (!Name.empty())
            All[Name] = &Entry;
    return All;
  }();
  return Table;
}

bool isFramework(StringRef Namespace) {
  return llvm::is_contained<StringRef>({"at", "c10", "torch", "tvm"},
                                       Namespace);
}

/// Whether \p Function returns the status of CUDA or of one of its libraries.
bool returnsStatus(const FunctionDecl &Function) {
  static const llvm::StringSet<> Statuses = wordsOf(
      "cudaError cudaError_enum cublasStatus_t cufftResult_t curandStatus "
      "cusparseStatus_t cusolverStatus_t cudnnStatus_t ncclResult_t");
  const EnumDecl *Enum = Function.getReturnType()->getAsEnumDecl();
  return Enum &&
         (Statuses.contains(identifier(Enum)) ||
          Statuses.contains(identifier(Enum->getTypedefNameForAnonDecl())));
}

/// Projects carry their own copies of CUB and of frameworks, and name the
/// headers of C libraries with `-I`.
bool mayBeListed(const FunctionDecl &Function) {
  const StringRef Space = namespaceOf(Function);
  return isInLibrary(*Function.getFirstDecl()) || Space == "cub" ||
         isFramework(Space);
}

/// Whether \p Type is a library's stand-in for a number or a vector of them.
bool isNumberClass(QualType Type) {
  const CXXRecordDecl *Class = Type.getNonReferenceType()->getAsCXXRecordDecl();
  const StringRef Name = identifier(Class);
  return Name.starts_with("__half") || Name.starts_with("__nv_") ||
         Name == "complex" || Name == "Half" || Name == "BFloat16";
}

bool updatesNumber(const FunctionDecl &Function) {
  const OverloadedOperatorKind Operator = Function.getOverloadedOperator();
  if (Function.isTrivial() ||
      (!CXXOperatorCallExpr::isAssignmentOp(Operator) &&
       Operator != OO_PlusPlus && Operator != OO_MinusMinus))
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return isNumberClass(Method ? Method->getFunctionObjectParameterType()
                              : Function.getParamDecl(0)->getType());
}

/// Whether a value of \p Type leads to no other memory.
bool isSelfContained(QualType Type) {
  if (Type->isArithmeticType() || Type->isEnumeralType() || isNumberClass(Type))
    return true;
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && Class->getNumBases() == 0 &&
         llvm::all_of(Class->fields(), [](const FieldDecl *Field) {
           return Field->getType()->isArithmeticType();
         });
}

StringRef fileOf(const Decl &D) {
  const SourceManager &Sources = D.getASTContext().getSourceManager();
  return Sources.getFilename(Sources.getExpansionLoc(D.getLocation()));
}

/// Whether \p Function comes from none of the libraries that have summaries,
/// but from one that the build happens to name with `-isystem`.
bool isThirdParty(const FunctionDecl &Function) {
  static const llvm::StringSet<> Summarised =
      wordsOf("cuda cooperative_groups cub thrust nvcuda nv at c10 torch");
  if (isStandardLibrary(Function) || Summarised.contains(namespaceOf(Function)))
    return false;
  const ASTContext &Context = Function.getASTContext();
  const auto Dim3 =
      Context.getTranslationUnitDecl()->lookup(&Context.Idents.get("dim3"));
  StringRef Folder = llvm::sys::path::parent_path(fileOf(Function));
  Folder.consume_back("/crt");
  return !Dim3.empty() &&
         Folder != llvm::sys::path::parent_path(fileOf(*Dim3.front()));
}

/// Whether \p Function is one of libcu++'s thin wrappers of PTX.
bool wrapsPtx(const FunctionDecl &Function) {
  for (const DeclContext *In = Function.getDeclContext(); In;
       In = In->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(In);
        Space &&
        (Space->getName() == "ptx" || Space->getName() == "experimental"))
      return namespaceOf(Function) == "cuda";
  return false;
}

/// Whether \p Function is a standard algorithm that only loops over a functor.
bool isFunctorLoop(const FunctionDecl &Function) {
  static const llvm::StringSet<> Loops =
      wordsOf("for_each for_each_n transform generate generate_n accumulate "
              "all_of any_of none_of "
              "find_if find_if_not count_if __find_if __find_if_not __count_if "
              "__pred_iter __negate");
  return Loops.contains(identifier(&Function)) &&
         llvm::any_of(Function.parameters(), [](const ParmVarDecl *Parameter) {
           const QualType Type = Parameter->getType();
           const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
           return Type->isFunctionPointerType() ||
                  (Class && (Place::of(*Class).isUserCode() ||
                             identifier(Class).starts_with("_Iter_")));
         });
}

} // namespace

std::vector<std::string> keysOf(const FunctionDecl &Function) {
  const std::string Space = namespaceOf(Function).str();
  const std::string Class = classOf(Function).str();
  const std::string Name = memberName(Function);
  if (!Class.empty())
    return {Space + "::" + Class + "::" + Name, Space + "::" + Class + "::*",
            Space + "::*::" + Name};
  StringRef Bare = Name;
  Bare.consume_front("__builtin_");
  if (Space.empty())
    return {Name, Bare.str()};
  if (Space == "std" || Space == "cuda" || Space == "thrust")
    return {Space + "::" + Name, Name};
  return {Space + "::" + Name};
}

StringRef nameOf(const Call &C) { return plainName(identifier(C.Callee)); }

QualType pointeeOf(const Call &C, size_t Index) {
  const Expr *Argument = C.Arguments[Index];
  while (Argument && Argument->getType()->isVoidPointerType()) {
    const auto *Cast = dyn_cast<CastExpr>(Argument->IgnoreParens());
    Argument = Cast ? Cast->getSubExpr() : nullptr;
  }
  return Argument ? Argument->getType()->getPointeeType() : QualType();
}

const ClassTemplateSpecializationDecl *instanceOf(QualType Type) {
  return dyn_cast_if_present<ClassTemplateSpecializationDecl>(
      (Type->isPointerType() ? Type->getPointeeType()
                             : Type.getNonReferenceType())
          ->getAsCXXRecordDecl());
}

ThreadScope threadScopeOf(const EnumDecl &Scopes, int64_t Value) {
  for (const EnumConstantDecl *Named : Scopes.enumerators())
    if (Named->getInitVal() == Value)
      return llvm::StringSwitch<ThreadScope>(Named->getName())
          .Case("thread_scope_thread", ThreadScope::Thread)
          .Case("thread_scope_block", ThreadScope::Block)
          .Case("thread_scope_device", ThreadScope::Device)
          .Default(ThreadScope::System);
  return ThreadScope::System;
}

ThreadScope threadScopeOf(QualType Type) {
  for (const TemplateArgument &Given :
       instanceOf(Type)->getTemplateArgs().asArray())
    if (const EnumDecl *Scopes = Given.getKind() == TemplateArgument::Integral
                                     ? Given.getIntegralType()->getAsEnumDecl()
                                     : nullptr)
      return threadScopeOf(*Scopes, Given.getAsIntegral().getExtValue());
  return ThreadScope::System;
}

Term sizeAt(Evaluator &E, const Call &C, size_t Index) {
  const QualType Type = C.Callee->getParamDecl(Index)->getType();
  return E.scalarOf(Type.getNonReferenceType())
             ? E.valueOf(C, Index)
             : E.peek({C.Values[Index]}, Scalar::size());
}

Term argumentNamed(const Call &C, StringRef Name, Term Otherwise) {
  for (const auto [Parameter, Value] :
       llvm::zip(C.Callee->parameters(), C.Values))
    if (identifier(Parameter) == Name)
      return Value;
  return Otherwise;
}

Allocation &allocateObject(Evaluator &E, Call &C, Space Where, Family From,
                           Term Bytes) {
  auto &Event = emitApi<Allocation>(E, C);
  Event.Made = &E.memory().fresh(Where, Bytes, E.guard());
  Event.Made->Origin = Event.At;
  Event.From = From;
  if (Where == Space::Device || Where == Space::Array ||
      Where == Space::Stream || Where == Space::Event)
    Event.Made->Device = Event.Device;
  return Event;
}

llvm::SmallVector<Access *, 2> accessBytes(Evaluator &E, const Call &C,
                                           Term Pointer, int64_t Bytes,
                                           Access::Mode How) {
  llvm::SmallVector<Access *, 2> Added =
      E.access({Pointer}, How, E.context().CharTy, C.Site);
  for (Access *A : Added)
    A->Width = Bytes;
  return Added;
}

bool isInLibrary(const FunctionDecl &Callee) {
  return !Place::of(Callee).isUserCode() || Callee.getBuiltinID() != 0;
}

Summary findSummary(const FunctionDecl &Callee,
                    ArrayRef<DescribedFunction> Described) {
  const bool Listed = mayBeListed(Callee);
  if (findRow(Callee, Described,
              Listed || (Callee.isExternC() && !Callee.hasBody())))
    return followRow;
  if (!Listed)
    return nullptr;
  for (const std::string &Key : keysOf(Callee))
    if (const SummaryEntry *Entry = table().lookup(Key))
      return Callee.getNumParams() >= Entry->Parameters ||
                     (Callee.isVariadic() && Callee.getBuiltinID() != 0)
                 ? Entry->Summarise
                 : nullptr;
  if (updatesNumber(Callee))
    return updateNumber;
  return returnsStatus(Callee) && namespaceOf(Callee).empty() ? otherRuntimeCall
                                                              : nullptr;
}

bool isAboutTheGpu(const FunctionDecl &Callee) {
  const StringRef Space = namespaceOf(Callee);
  return (Space == "thrust" || Space == "cub" || isFramework(Space) ||
          returnsStatus(Callee) || findRow(Callee, {})) &&
         findSummary(Callee);
}

bool isWorthEntering(const FunctionDecl &Definition, bool OnDevice) {
  static const llvm::StringSet<> Classes = wordsOf(
      "__pair_get back_insert_iterator dim3 unique_ptr __uniq_ptr_impl "
      "__uniq_ptr_data default_delete tuple "
      "_Tuple_impl _Head_base pair array __array_traits __normal_iterator "
      "initializer_list reference_wrapper numeric_limits integral_constant "
      "__shared_ptr_access span __extent_storage aligned_size_t ArrayRef "
      "HeaderOnlyArrayRef ShapeView Device _Iter_pred _Iter_negate _Bind _Mu "
      "once_flag "
      "optional _Optional_base _Optional_base_impl _Optional_payload "
      "_Optional_payload_base _Storage _Enable_copy_move "
      "TensorAccessor TensorAccessorBase GenericPackedTensorAccessor "
      "GenericPackedTensorAccessorBase");
  static const llvm::StringSet<> Functions = wordsOf(
      "back_inserter get __get_helper swap exchange __exchange make_unique "
      "make_pair "
      "make_tuple tie forward_as_tuple begin end size data ref cref invoke "
      "__invoke __invoke_impl apply __apply_impl __size_to_integer "
      "__iterator_category bind __volget __invfwd make_optional _Construct "
      "construct_at");
  if (OnDevice ? wrapsPtx(Definition) || isThirdParty(Definition)
               : isStandardLibrary(Definition) && isFunctorLoop(Definition))
    return true;
  const StringRef Space = namespaceOf(Definition);
  if (!classOf(Definition).empty())
    return Space != "thrust" && Classes.contains(classOf(Definition));
  if (Space.empty())
    return (identifier(&Definition).starts_with("make_") &&
            !isNumberClass(Definition.getReturnType())) ||
           identifier(&Definition).starts_with("cudaCreateChannelDesc");
  if (Definition.isOverloadedOperator())
    return Space != "thrust" && Classes.contains(identifier(instanceOf(
                                    Definition.getParamDecl(0)->getType())));
  return (Space == "std" || Space == "cuda") &&
         Functions.contains(identifier(&Definition));
}

bool isStandardLibrary(const FunctionDecl &Callee) {
  static const llvm::StringSet<> Headers =
      wordsOf("assert ctype dirent errno libgen malloc setjmp signal fcntl "
              "getopt locale math mathcalls new omp "
              "stat stdio stdio2 stdlib string strings time unistd wchar "
              "math_functions common_functions");
  const StringRef Space = namespaceOf(Callee);
  if (Space == "std" || Space == "__gnu_cxx" || Callee.getBuiltinID() != 0)
    return true;
  const StringRef File = fileOf(Callee);
  const StringRef Folder =
      llvm::sys::path::filename(llvm::sys::path::parent_path(File));
  return Headers.contains(llvm::sys::path::stem(File)) ||
         (Callee.isExternC() && (Folder == "bits" || Folder == "sys"));
}

bool isPureLibraryFunction(const FunctionDecl &Callee) {
  if (!isInLibrary(Callee) || Callee.isVariadic() ||
      Callee.getReturnType()->isReferenceType() ||
      (executionOf(Callee) == Execution::Host && !isStandardLibrary(Callee)))
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  if (Method && !Method->isStatic() &&
      (!isSelfContained(Method->getFunctionObjectParameterType()) ||
       (!Method->isConst() && !isa<CXXConstructorDecl>(Method))))
    return false;
  return (isa<CXXConstructorDecl>(Callee) ||
          isSelfContained(Callee.getReturnType())) &&
         llvm::all_of(Callee.parameters(), [](const ParmVarDecl *Parameter) {
           const QualType Type = Parameter->getType();
           return isSelfContained(Type.getNonReferenceType()) &&
                  (!Type->isLValueReferenceType() ||
                   Type->getPointeeType().isConstQualified());
         });
}

bool isSynchronisingIntrinsic(const FunctionDecl &Callee) {
  const std::string Name = StringRef(Callee.getQualifiedNameAsString()).lower();
  return llvm::any_of(
      std::array{"__sync", "barrier", "_bar_", "fence", "membar", "atom",
                 "async", "synchronize"},
      [&](StringRef Part) { return StringRef(Name).contains(Part); });
}

bool isWarpIntrinsic(const FunctionDecl &Callee) {
  return llvm::any_of(
      std::array{"shfl", "ballot", "vote", "match", "activemask", "__reduce",
                 "sreg"},
      [&](StringRef Part) { return identifier(&Callee).contains(Part); });
}

bool callsErasedFunction(const FunctionDecl &Callee) {
  static const llvm::StringSet<> Wrappers =
      wordsOf("function move_only_function packaged_task _Bind _Mem_fn_base");
  return Callee.getOverloadedOperator() == OO_Call &&
         namespaceOf(Callee) == "std" && Wrappers.contains(classOf(Callee));
}

bool isBinder(const CXXRecordDecl &Class) {
  return Class.isInStdNamespace() && identifier(&Class) == "_Bind";
}

const FunctionDecl *builderOf(const FunctionDecl &Callee, QualType Type) {
  auto Builds = [&](const FunctionDecl &Function) {
    const StringRef Name = identifier(&Function);
    if (Name != "_Construct" && Name != "construct_at" &&
        (Name != "construct" || !classOf(Function).ends_with("new_allocator")))
      return false;
    return ASTContext::hasSameUnqualifiedType(
               Function.getParamDecl(0)->getType()->getPointeeType(), Type) &&
           llvm::equal(Function.parameters().drop_front(), Callee.parameters(),
                       [](const ParmVarDecl *A, const ParmVarDecl *B) {
                         return ASTContext::hasSameType(A->getType(),
                                                        B->getType());
                       });
  };
  CallGraph Graph(Walk::Run);
  llvm::SetVector<const FunctionDecl *> Reached;
  Reached.insert(Callee.getDefinition());
  for (size_t I = 0; I < Reached.size(); ++I) {
    const FunctionDecl *Next = Reached[I];
    if (!Next || !Next->hasBody() || !isStandardLibrary(*Next))
      continue;
    if (Builds(*Next))
      return Next;
    Graph.add(*Next);
    for (const CallEdge &Edge : Graph.callsFrom(*Next))
      Reached.insert(Edge.Callee->getDefinition());
  }
  return nullptr;
}

bool rejectsBadText(const FunctionDecl &Callee) {
  static const llvm::StringSet<> Parsers =
      wordsOf("stoi stol stoll stoul stoull stof stod stold");
  return namespaceOf(Callee) == "std" && Parsers.contains(identifier(&Callee));
}

bool waitsForHostThread(const FunctionDecl &Callee) {
  static const llvm::StringSet<> Updates =
      wordsOf("new delete store fetch_add fetch_sub operator= operator+= "
              "operator-= operator++ operator--");
  if (Updates.contains(memberName(Callee)))
    return false;
  static const llvm::StringSet<> Classes =
      wordsOf("condition_variable condition_variable_any future shared_future "
              "__basic_future atomic __atomic_base __atomic_float atomic_flag "
              "atomic_ref latch barrier counting_semaphore");
  static const llvm::StringSet<> Functions =
      wordsOf("pthread_cond_wait pthread_cond_timedwait pthread_barrier_wait "
              "sem_wait sem_timedwait atomic_wait cnd_wait");
  return Classes.contains(classOf(Callee)) ||
         Functions.contains(identifier(&Callee));
}

} // namespace cudatidy
