#include "findings/Json.h"

#include "findings/Unicode.h"

using namespace llvm;

namespace cudatidy {

Expected<json::Value> parseJson(StringRef Text) {
  constexpr int DeepestNesting = 64;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size(); ++I) {
    if (Text[I] == '\\')
      ++I;
    else if (Text[I] == '"')
      InString = !InString;
    else if (!InString)
      Depth += int(Text[I] == '[' || Text[I] == '{') -
               int(Text[I] == ']' || Text[I] == '}');
    if (Depth > DeepestNesting)
      return createStringError("it nests too deeply");
  }
  Text.consume_front("\xEF\xBB\xBF");
  return json::parse(validUtf8(Text));
}

} // namespace cudatidy
