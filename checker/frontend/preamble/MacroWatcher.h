#pragma once

#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/PPCallbacks.h"

namespace cudatidy {

/// Reports each time that a macro is expanded, or asked whether it is defined.
class MacroWatcher : public clang::PPCallbacks {
public:
  void MacroExpands(const clang::Token &Name,
                    const clang::MacroDefinition &Macro,
                    clang::SourceRange /*Range*/,
                    const clang::MacroArgs * /*Arguments*/) override {
    consulted(Name, Macro.getMacroInfo());
  }
  void Defined(const clang::Token &Name, const clang::MacroDefinition &Macro,
               clang::SourceRange /*Range*/) override {
    consulted(Name, Macro.getMacroInfo());
  }
  void Ifdef(clang::SourceLocation /*Loc*/, const clang::Token &Name,
             const clang::MacroDefinition &Macro) override {
    consulted(Name, Macro.getMacroInfo());
  }
  void Ifndef(clang::SourceLocation /*Loc*/, const clang::Token &Name,
              const clang::MacroDefinition &Macro) override {
    consulted(Name, Macro.getMacroInfo());
  }

private:
  /// \p Macro is null if \p Name is not defined.
  virtual void consulted(const clang::Token &Name,
                         const clang::MacroInfo *Macro) = 0;
};

} // namespace cudatidy
