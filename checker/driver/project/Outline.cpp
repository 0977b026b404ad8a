#include "driver/project/Outline.h"

#include "clang/Lex/Lexer.h"

using namespace clang;
using llvm::is_contained;

namespace cudatidy {
namespace {

using Definition = FileOutline::Definition;

/// The runtime's functions are `cudaMalloc`, `cudaFree` and so on, and those of
/// the driver and of the libraries are named likewise.
bool isRuntimeName(StringRef Name) {
  return is_contained<StringRef>({"cuda", "cu", "cublas", "cudnn", "cufft",
                                  "curand", "cusparse", "nccl"},
                                 Name.take_until(llvm::isUpper)) &&
         any_of(Name, llvm::isUpper);
}

bool isName(StringRef Word) {
  return !Word.empty() && (llvm::isAlpha(Word.front()) || Word.front() == '_');
}

/// Whether \p Word takes parentheses in a declaration without being its name.
bool isSpecifier(StringRef Word) {
  return (Word.starts_with("__") && Word.ends_with("__")) ||
         is_contained<StringRef>({"alignas", "__declspec", "noexcept", "throw",
                                  "decltype", "requires", "sizeof"},
                                 Word);
}

/// Whether a parameter is more than a way to a class that the callee reads.
bool isPlain(ArrayRef<StringRef> Words) {
  if (Words.empty() || Words.equals({"void"}))
    return false;
  if (!is_contained(Words, "*") &&
      (!is_contained(Words, "&") || is_contained(Words, "const")))
    return true;
  return llvm::any_of(Words, [](StringRef Word) {
    return Word.ends_with("_t") || Word.starts_with("float") ||
           is_contained<StringRef>({"void", "char", "short", "int", "long",
                                    "unsigned", "double", "half", "dim3"},
                                   Word);
  });
}

/// The `X` of `X`, `defined(X)` or `X == 1`, unless it is the platform's to
/// set.
StringRef switchOf(ArrayRef<StringRef> Condition) {
  SmallVector<StringRef> Words(Condition);
  llvm::erase_if(Words, [](StringRef Word) {
    return is_contained<StringRef>({"defined", "(", ")"}, Word);
  });
  if (Words.size() == 3 && Words[1] == "==" && Words[2] == "1")
    Words.truncate(1);
  return Words.size() == 1 && llvm::isAlpha(Words[0].front()) &&
                 !Words[0].starts_with("WIN")
             ? Words[0]
             : "";
}

/// Instructions that only one target has.
constexpr std::pair<StringRef, StringRef> SpecificInstructions[] = {
    {"wgmma.", "--fallback-arch=sm_90a"},
    {"setmaxnreg.", "--fallback-arch=sm_90a"},
    {"tcgen05.", "--fallback-arch=sm_100a"}};

constexpr auto Cxx20Headers = std::to_array<StringRef>(
    {"<bit", "<compare", "<concepts", "<format", "<numbers", "<ranges",
     "<source_location", "<span"});

class Reader {
public:
  explicit Reader(StringRef Text) : Text(Text) {}

  FileOutline read() {
    LangOptions Language;
    Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
    Language.LineComment = Language.RawStringLiterals = true;
    Lexer Tokens({}, Language, Text.begin(), Text.begin(), Text.end());
    SmallVector<StringRef, 32> Directive;
    for (Token Next; Tokens.LexFromRawLexer(Next), Next.isNot(tok::eof);) {
      const StringRef Word(Tokens.getBufferLocation() - Next.getLength(),
                           Next.getLength());
      if (Next.isAtStartOfLine() && !Directive.empty())
        directive(std::exchange(Directive, {}));
      Result.CallsRuntime |= Word == "(" && isRuntimeName(Last);
      Result.HasDeviceCode |=
          Word == "__global__" || Word == "__device__" ||
          (Word == "<" && Last == "<<" && BeforeLast != "operator" &&
           Last.end() == Word.begin());
      noteNeeds(Word);
      if (!Directive.empty() || (Word == "#" && Next.isAtStartOfLine()))
        Directive.push_back(Word);
      else
        Now.BodyDepth > 0 ? inBody(Word) : outside(Word);
      BeforeLast = std::exchange(Last, Word);
    }
    directive(Directive);
    return std::move(Result);
  }

private:
  struct Nesting {
    unsigned BodyDepth = 0;
    unsigned Scopes = 0;
    /// How many of the scopes lie around the outermost class or unnamed
    /// namespace, if there is one.
    std::optional<unsigned> Private;
  };

  struct Conditional {
    Nesting Before;
    StringRef Switch; ///< The macro that alone opens this branch, if any.
    bool MayBeGuard = false;
  };

  /// Code under a condition may be there for other builds.
  void need(StringRef Flag) {
    if (llvm::all_of(Conditionals, std::mem_fn(&Conditional::MayBeGuard)))
      Result.NeededFlags.insert(Flag);
  }

  void noteNeeds(StringRef Word) {
    if (Last == "concept" && isName(Word) && is_contained(Head, "template"))
      need("-std=c++20");
    if (Word.ends_with("\""))
      for (const auto &[Instruction, Flag] : SpecificInstructions)
        if (Word.contains(Instruction))
          need(Flag);
  }

  void include(StringRef Rest) {
    if (!Rest.starts_with("\"") && !Rest.starts_with("<"))
      return;
    const StringRef Written = Rest.take_front(Rest.find_first_of("\">\n", 1));
    Result.Includes.push_back(Written);
    if (is_contained(Cxx20Headers, Written))
      need("-std=c++20");
    if (is_contained<StringRef>(
            {"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h"},
            Written.drop_front()))
      for (const Conditional &Around : Conditionals)
        if (!Around.Switch.empty())
          Result.CudaSwitches.push_back(Around.Switch);
  }

  void directive(ArrayRef<StringRef> Words) {
    const StringRef Name = Words.size() > 1 ? Words[1] : "";
    if (Name == "include" && Words.size() > 2) {
      include(Text.substr(Words[2].begin() - Text.begin()));
    } else if (Name == "define" && Words.size() > 2) {
      Result.Macros.push_back(Words[2]);
      Result.Defines.emplace_back(Words[0].begin(),
                                  Words.back().end() - Words[0].begin());
      if (Words.size() > 3)
        llvm::copy_if(
            Words.drop_front(3),
            std::back_inserter(Result.Definitions.emplace_back(Words[2]).Uses),
            isName);
    } else if (Name.starts_with("if")) {
      Conditionals.push_back(
          {Now, Name == "ifndef" ? "" : switchOf(Words.drop_front(2)),
           Name == "ifndef"});
    } else if (Name.starts_with("el") && !Conditionals.empty()) {
      // Each branch may open the same brace.
      Now = Conditionals.back().Before;
      Conditionals.back().Switch = "";
    } else if (Name == "endif" && !Conditionals.empty()) {
      Conditionals.pop_back();
    }
  }

  void inBody(StringRef Word) {
    Now.BodyDepth += int(Word == "{") - int(Word == "}");
    // A library's `reduce` or `sort` is no call of the project's namesake.
    if (!isName(Word) ||
        (Last == "::" &&
         is_contained<StringRef>({"std", "thrust", "cub"}, BeforeLast)))
      return;
    const StringRef After = Text.substr(Word.end() - Text.begin()).ltrim();
    const bool IsAddress = Last == "&" && !After.starts_with("(");
    Definition &In = Result.Definitions[Open];
    (IsAddress ? In.Addressed : In.Uses).push_back(Word);
    In.CallsRuntime |= isRuntimeName(Word);
  }

  void outside(StringRef Word) {
    if (Word == "(" && isName(Last))
      Result.Applied.insert(Last);
    if (Word == "{") {
      open();
    } else if (Word == "}" && Now.Scopes > 0) {
      if (--Now.Scopes == Now.Private)
        Now.Private.reset();
    } else if (Word != ";") {
      Head.push_back(Word);
      return;
    } else {
      declare();
    }
    Head.clear();
  }

  void declare() {
    Definition Made;
    readHead(Made);
    if (!Made.Name.empty() && Head.back() != "0" && !has({"typedef"}))
      Result.Prototypes.insert(Made.Name);
    if (!Made.Name.empty() && !Now.Private && !has({"static"}))
      Result.Declared.insert(Made.Name);
    if (has({"extern"}) && has({"__constant__", "__device__", "__managed__"}) &&
        !has({"__shared__", "\"C\""})) {
      Result.NeededFlags.insert("-rdc=true");
    }
  }

  [[nodiscard]] bool has(std::initializer_list<StringRef> Words) const {
    return llvm::any_of(Words,
                        [&](StringRef W) { return is_contained(Head, W); });
  }

  /// Finds the name and the parameters: the last pair of parentheses before any
  /// initialisers that is not an attribute's.
  void readHead(Definition &Made) const {
    int Depth = 0;
    size_t Start = 0;
    bool Counts = false;
    for (const auto [I, Word] : llvm::enumerate(Head)) {
      if (Depth == 0 && !Made.Name.empty() && (Word == ":" || Word == "->"))
        break;
      if (Word == "(" && Depth++ == 0) {
        size_t At = I;
        if (I > 0 && Head[I - 1] == ">")
          while (At > 0 && Head[At] != "<")
            --At;
        Counts = At > 0 && isName(Head[At - 1]) && !isSpecifier(Head[At - 1]);
        if (Counts)
          Made = {.Name = Head[At - 1],
                  .IsMember = At > 1 && Head[At - 2] == "::"};
        Start = I + 1;
      } else if (Depth == 1 && Counts && (Word == "," || Word == ")")) {
        Made.IsOffered |= isPlain(ArrayRef(Head).slice(Start, I - Start)) ||
                          has({"template", "__global__"});
        Start = I + 1;
      }
      Depth -= Word == ")" ? 1 : 0;
    }
  }

  void open() {
    Definition Made;
    readHead(Made);
    const bool IsClass = has({"class", "struct", "union"}) && !has({"="}) &&
                         (Made.Name.empty() || Head.back() != ")");
    const bool IsLinkage = !Head.empty() && Head.back() == "\"C\"";
    if (IsClass || IsLinkage || has({"namespace"})) {
      if (!Now.Private && (IsClass || Head.back() == "namespace"))
        Now.Private = Now.Scopes;
      ++Now.Scopes;
      return;
    }
    Made.IsKernel = has({"__global__"});
    Made.IsExternal = !Now.Private && Made.Name != "main" &&
                      !has({"static", "inline", "__forceinline__", "constexpr",
                            "__device__"});
    Made.IsOffered &= Made.IsExternal;
    Result.HasMain |= Made.Name == "main";
    Open = Result.Definitions.size();
    Result.Definitions.push_back(std::move(Made));
    Now.BodyDepth = 1;
  }

  StringRef Text;
  StringRef Last, BeforeLast; ///< The tokens before the one being read.
  FileOutline Result;
  Nesting Now;
  std::vector<Conditional> Conditionals;
  SmallVector<StringRef, 64> Head; ///< The declaration so far.
  size_t Open = 0;                 ///< The definition whose body is being read.
};

} // namespace

FileOutline FileOutline::of(StringRef Text) { return Reader(Text).read(); }

} // namespace cudatidy
