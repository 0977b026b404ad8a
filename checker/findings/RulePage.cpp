#include "findings/RulePage.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudatidy {

std::string rulePage(const RuleInfo &Info) {
  std::string Page;
  raw_string_ostream Out(Page);
  Out << "# " << Info.Name << "\n\n" << Info.Summary << "\n\n";
  if (!Info.OnByDefault)
    Out << "Off by default: turn it on with `--checks=" << Info.Name
        << "`.\n\n";
  Out << Info.Page.trim() << '\n';
  if (Info.Options.empty())
    return Page;
  Out << "\n## Options\n\nSet these under `CheckOptions` in `.cuda-tidy`.\n\n";
  for (const RuleOption &Option : Info.Options)
    Out << formatv("- `{0}.{1}` (default `{2}`): {3}\n", Info.Name, Option.Name,
                   Option.Default.empty() ? "''" : Option.Default,
                   Option.Description);
  return Page;
}

} // namespace cudatidy
