#include "trace/Dump.h"

#include "logic/TermPrinter.h"
#include "trace/Fields.h"

#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace cudatidy {
namespace {

/// The name of \p Value among the space-separated \p Names.
template <typename Enum> std::string nameAmong(StringRef Names, Enum Value) {
  return (*std::next(llvm::split(Names, ' ').begin(), static_cast<int>(Value)))
      .str();
}

class Dumper {
public:
  std::string Output;

  void dump(const Trace &Events, unsigned Depth) {
    for (const Event &E : Events.all()) {
      std::string Line;
      Current = &E;
      visitEvent(E, [&](StringRef Kind) { Line = Kind; }, appendTo(Line));
      unsigned Own = Depth;
      for (const Loop *L = E.Inside; L; L = L->Inside)
        ++Own;
      for (const std::string &Definition : Terms.takeDefinitions())
        writeLine(Own, Definition);
      writeLine(Own, Line);
      for (const Trace *Inner : std::exchange(Nested, {}))
        dump(*Inner, Own + 1);
    }
    for (const Gap &Skipped : Events.gaps())
      writeLine(Depth, "Gap At=" + text(Skipped.At) + " " + Skipped.Subject);
  }

private:
  void writeLine(unsigned Depth, StringRef Line) {
    Output.append(2 * size_t{Depth}, ' ').append(Line).push_back('\n');
  }

  struct FieldWriter {
    void operator()(StringRef Name, const auto &Value) const {
      if (const std::string Text = Owner.text(Value);
          !Text.empty() && !Owner.isImplied(Value))
        Line +=
            llvm::formatv("{0}{1}={2}", Line.empty() ? "" : " ", Name, Text);
    }

    Dumper &Owner;
    std::string &Line;
  };
  FieldWriter appendTo(std::string &Line) { return {*this, Line}; }

  bool isImplied(const auto &) const { return false; }
  static bool isImplied(const Range &Values) { return Values == Range(); }
  [[nodiscard]] bool isImplied(const Term &T) const {
    return T.isTrue() && (&T == &Current->Guard || &T == &Current->Facts);
  }

  template <typename T> std::string text(const T &Value) {
    if constexpr (std::is_integral_v<T>) {
      return Value ? std::to_string(Value) : "";
    } else if constexpr (HasFields<T>) {
      std::string Inner;
      forEachField(Value, appendTo(Inner));
      return Inner.empty() ? Inner : "{" + Inner + "}";
    } else if constexpr (requires { *Value; }) {
      return Value ? pointee(Value) : "";
    } else {
      std::vector<std::string> Items;
      Items.reserve(llvm::range_size(Value));
      for (const auto &Item : Value)
        Items.push_back(text(Item));
      return Items.empty() ? "" : "[" + llvm::join(Items, ", ") + "]";
    }
  }

  template <typename T> std::string pointee(const std::shared_ptr<T> &Owner) {
    return pointee(Owner.get());
  }
  std::string pointee(const Object *O) {
    return O->Name + "@" + text(O->Address);
  }
  std::string pointee(const Recurrence *Flow) { return text(*Flow); }
  std::string pointee(const KernelTrace *K) { return text(*K); }
  static std::string pointee(const clang::NamedDecl *D) {
    return D->getNameAsString();
  }
  static std::string pointee(const CallSite *Link) { return Link->Name; }
  static std::string pointee(const ForeignCall *) { return "1"; }
  // The place and the indentation say as much.
  static std::string pointee(const clang::Stmt *) { return ""; }
  static std::string pointee(const Loop *) { return ""; }
  static std::string pointee(const View *) { return ""; }
  static std::string text(Event::Kind) { return ""; }

  std::string text(Term T) { return T ? Terms(T) : ""; }
  std::string text(const Trace &Events) {
    Nested.push_back(&Events);
    return "";
  }
  static std::string text(const std::string &Text) { return Text; }
  static std::string text(StringRef Text) { return Text.str(); }
  static std::string text(const TypeRef &Type) {
    return Type ? Type.name() : "";
  }
  static std::string text(const Place &At) {
    return At.isValid() ? llvm::sys::path::filename(At.key()).str() : "";
  }
  static std::string text(Access::Mode How) {
    return nameAmong("read write atomic opaque", How);
  }
  static std::string text(Barrier::Scope Among) {
    return nameAmong("block grid group unknown", Among);
  }
  static std::string text(Reach Scope) {
    return nameAmong("block cluster ", Scope);
  }
  static std::string text(Queue Of) {
    return nameAmong(" copy bulk-read bulk-write wgmma transaction", Of);
  }
  static std::string text(Mbarrier::Operation Does) {
    return nameAmong("init invalidate arrive drop expect complete track-copies "
                     "wait-parity wait-phase",
                     Does);
  }
  static std::string text(Family From) {
    return nameAmong("cuda cuda-host malloc new stream event container array "
                     "handle project reset",
                     From);
  }
  static std::string text(Vendor Of) {
    return nameAmong("runtime library thrust cub project", Of);
  }
  static std::string text(Operand::Side On) {
    return nameAmong("device host device-scalar host-scalar anywhere", On);
  }
  static std::string text(Requirement::Relation Is) {
    return nameAmong("at-least at-most equal multiple holds", Is);
  }
  static std::string text(GraphStep::Operation Does) {
    return nameAmong("begin-capture end-capture relax add-node add-edge "
                     "replace derive alter run",
                     Does);
  }
  static std::string text(ThreadStep::Operation Does) {
    return nameAmong("start end join", Does);
  }

  TermPrinter Terms;
  const Event *Current = nullptr;
  std::vector<const Trace *> Nested; ///< In the event being printed.
};

} // namespace

std::string dumpOf(const HostRun &Run) {
  Dumper All;
  All.Output = Run.Entry ? "run of '" + Run.Entry->getNameAsString() + "'\n"
                         : "run of a launch\n";
  All.dump(Run.Events, 1);
  return All.Output;
}

} // namespace cudatidy
