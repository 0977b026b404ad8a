#include "evaluator/library/rows/Script.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudatidy {
namespace {

using Kind = Phrase::Kind;

/// Bounds the depth of a script, and so of everything that walks one.
constexpr size_t MostTokens = 1000;

/// The binary operators, the loosest first.
constexpr std::array<StringRef, 6> Levels = {
    "||", "&&", "== !=", "< <= > >=", "+ -", "* / %"};

bool isWordCharacter(char C) { return llvm::isAlnum(C) || C == '_'; }

class Parser {
public:
  explicit Parser(StringRef Text) : Rest(Text), Token(Text.take_front(0)) {
    advance();
  }

  llvm::Expected<Phrase> run() {
    Phrase Whole = statements();
    if (!Token.empty())
      fail("a statement");
    if (!Mistake.empty())
      return llvm::createStringError(Mistake);
    return Whole;
  }

private:
  StringRef advance() {
    const StringRef Old = Token;
    End = Old.end();
    Rest = Rest.ltrim();
    size_t Length = Rest.take_while(isWordCharacter).size();
    if (Rest.starts_with("'"))
      Length = std::min(Rest.find('\'', 1), Rest.size()) + 1;
    else if (llvm::is_contained<StringRef>({"||", "&&", "==", "!=", "<=", ">="},
                                           Rest.take_front(2)))
      Length = 2;
    Token = Rest.take_front(std::max<size_t>(Length, 1));
    Rest = Rest.drop_front(Token.size());
    if (++Tokens > MostTokens)
      fail("the end of so long a description");
    return Old;
  }

  /// Keeps the first mistake, and skips the rest of the text.
  void fail(StringRef Wanted) {
    if (Mistake.empty())
      Mistake =
          ("expected " + Wanted +
           (Token.empty() ? " at the end" : " before '" + Token.str() + "'"))
              .str();
    Token = Rest = Rest.take_back(0);
  }

  bool accept(StringRef Wanted) {
    if (Token != Wanted)
      return false;
    advance();
    return true;
  }

  void expect(StringRef Wanted) {
    if (!accept(Wanted))
      fail("'" + Wanted.str() + "'");
  }

  StringRef name() {
    if (Token.empty() || !isWordCharacter(Token[0]) || llvm::isDigit(Token[0]))
      fail("a name");
    return advance();
  }

  /// A phrase whose text runs from \p Start to the last token read.
  Phrase make(const char *Start, Kind Is, StringRef Word,
              std::vector<Phrase> Parts = {}) const {
    return {Is, Word, std::move(Parts), 0,
            StringRef(Start, std::max<ptrdiff_t>(End - Start, 0))};
  }

  Phrase statements() {
    Phrase Block;
    while (!Token.empty() && Token != "}")
      Block.Parts.push_back(statement());
    return Block;
  }

  Phrase statement() {
    const char *Start = Token.begin();
    if (accept("{")) {
      Phrase Block = statements();
      expect("}");
      return Block;
    }
    if (Token == "if" || Token == "for")
      return compound();
    Phrase Made = expression();
    if (accept("="))
      Made = make(Start, Kind::Assignment, {}, {Made, expression()});
    else if (Made.Is != Kind::Call)
      fail("'=' or '('");
    if (!Token.empty() && Token != "}")
      expect(";");
    return Made;
  }

  Phrase compound() {
    Phrase Made = {advance() == "if" ? Kind::If : Kind::For};
    expect("(");
    if (Made.Is == Kind::For) {
      Made.Word = name();
      expect("<");
    }
    Made.Parts.push_back(expression());
    expect(")");
    Made.Parts.push_back(statement());
    if (Made.Is == Kind::If)
      Made.Parts.push_back(accept("else") ? statement() : Phrase());
    return Made;
  }

  Phrase expression() {
    const char *Start = Token.begin();
    Phrase Condition = binary(0);
    if (!accept("?"))
      return Condition;
    const Phrase Then = expression();
    expect(":");
    return make(Start, Kind::Choice, {}, {Condition, Then, expression()});
  }

  Phrase binary(size_t Level) {
    if (Level == Levels.size())
      return unary();
    const char *Start = Token.begin();
    Phrase Left = binary(Level + 1);
    while (llvm::is_contained(llvm::split(Levels[Level], ' '), Token)) {
      const StringRef Operator = advance();
      Left = make(Start, Kind::Binary, Operator, {Left, binary(Level + 1)});
    }
    return Left;
  }

  Phrase unary() {
    const char *Start = Token.begin();
    if (Token == "*" || Token == "-" || Token == "!") {
      const StringRef Operator = advance();
      return make(Start, Kind::Unary, Operator, {unary()});
    }
    Phrase Made = primary();
    while (Token == "." || Token == "[") {
      if (advance() == ".") {
        Made = make(Start, Kind::Member, name(), {Made});
        continue;
      }
      const Phrase Index = expression();
      expect("]");
      Made = make(Start, Kind::Index, {}, {Made, Index});
    }
    return Made;
  }

  Phrase primary() {
    const char *Start = Token.begin();
    if (accept("(")) {
      Phrase Inner = expression();
      expect(")");
      return Inner;
    }
    if (Token.size() > 1 && Token.starts_with("'") && Token.ends_with("'"))
      return make(Start, Kind::String, advance().drop_front().drop_back());
    if (int64_t Number = 0; !Token.getAsInteger(0, Number)) {
      Phrase Made = make(Start, Kind::Number, advance());
      Made.Number = Number;
      return Made;
    }
    if (accept("?"))
      return make(Start, Kind::OptionalName, name());
    const StringRef Word = name();
    if (!accept("("))
      return make(Start, Kind::Name, Word);
    std::vector<Phrase> Arguments;
    while (!Token.empty() && Token != ")") {
      if (!Arguments.empty())
        expect(",");
      Arguments.push_back(expression());
    }
    expect(")");
    return make(Start, Kind::Call, Word, std::move(Arguments));
  }

  StringRef Rest, Token;
  const char *End = nullptr; ///< Of the token before.
  size_t Tokens = 0;
  std::string Mistake;
};

} // namespace

llvm::Expected<Phrase> parseScript(StringRef Text) {
  return Parser(Text).run();
}

} // namespace cudatidy
