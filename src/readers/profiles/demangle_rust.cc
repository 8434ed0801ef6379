// Demangles Rust's symbols: https://doc.rust-lang.org/rustc/symbol-mangling/v0.html. Lifetimes are
// left out, as they do not tell functions apart. libiberty's demangler is not used, because it
// cannot be bounded: a short crafted symbol keeps it in a loop.

#include <array>
#include <utility>

#include "base/text.h"
#include "io/numbers.h"
#include "readers/profiles/demangle.h"

namespace noworse {
namespace {

class RustPrinter {
 public:
  explicit RustPrinter(std::string_view symbol) : symbol_(symbol) {}

  std::optional<std::string> Print() && {
    Path(/*in_type=*/false);
    if (failed_) return std::nullopt;
    return std::move(text_);
  }

 private:
  static constexpr int kDeepest = 200;
  // Back-references can double the work at every turn, so it is held in proportion to the symbol.
  static constexpr size_t kStepsPerByte = 200;

  char Next() {
    Spend(1);
    failed_ |= at_ >= symbol_.size();
    return failed_ ? '\0' : symbol_[at_++];
  }
  char Peek() const { return failed_ || at_ >= symbol_.size() ? '\0' : symbol_[at_]; }
  bool Eat(char tag) { return Peek() == tag && Next() == tag; }
  void Spend(size_t steps) {
    steps_ += steps;
    failed_ |= steps_ > kStepsPerByte * symbol_.size();
  }
  void Write(std::string_view text) {
    Spend(text.size());
    if (!failed_) text_ += text;
  }

  uint64_t Base62() {
    constexpr std::string_view kDigits =
        "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (Eat('_')) return 0;
    uint64_t value = 0;
    while (!failed_ && !Eat('_')) {
      const size_t digit = kDigits.find(Next());
      failed_ |= digit == std::string_view::npos;
      value = value * kDigits.size() + digit;
    }
    return value + 1;
  }
  uint64_t OptionalNumber(char tag) { return Eat(tag) ? Base62() + 1 : 0; }

  std::string_view Identifier() {
    Eat('u');  // Punycode is shown as it is.
    failed_ |= !IsDigit(Peek());
    size_t length = 0;
    if (!Eat('0')) {
      while (IsDigit(Peek()) && length <= symbol_.size()) length = length * 10 + (Next() - '0');
    }
    Eat('_');
    failed_ |= length > symbol_.size() - at_;
    if (failed_) return {};
    at_ += length;
    return symbol_.substr(at_ - length, length);
  }

  template <typename Part>
  void Nested(const Part& part) {
    failed_ |= ++depth_ > kDeepest;
    if (!failed_) part();
    --depth_;
  }
  template <typename Part>
  void BackReference(const Part& part) {
    const uint64_t target = Base62();
    failed_ |= target >= at_;
    if (failed_) return;
    const size_t resume = std::exchange(at_, target);
    part();
    at_ = resume;
  }
  template <typename Part>
  void List(std::string_view open, std::string_view between, std::string_view close,
            const Part& part) {
    Write(open);
    for (std::string_view separator; !failed_ && !Eat('E');) {
      if (OptionalNumber('L') != 0) continue;
      Write(std::exchange(separator, between));
      part();
    }
    Write(close);
  }

  void Path(bool in_type) {
    Nested([&] { PathWithTag(Next(), in_type); });
  }
  void PathWithTag(char tag, bool in_type) {
    switch (tag) {
      case 'C':
        OptionalNumber('s');
        return Write(Identifier());
      case 'N':
        return NestedPath(in_type);
      case 'M':
      case 'X':
      case 'Y':
        return QualifiedPath(tag);
      case 'I':
        Path(in_type);
        return List(in_type ? "<" : "::<", ", ", ">", [&] { Eat('K') ? Constant() : Type(); });
      case 'B':
        return BackReference([&] { Path(in_type); });
      default:
        failed_ = true;
    }
  }
  void NestedPath(bool in_type) {
    const char space = Next();
    Path(in_type);
    const uint64_t ordinal = OptionalNumber('s');
    const std::string_view name = Identifier();
    if (space >= 'A' && space <= 'Z') {
      Write(Cat("::{", space == 'C' ? "closure" : "shim", name.empty() ? "" : ":", name, "#",
                std::to_string(ordinal), "}"));
    } else if (!name.empty()) {
      Write(Cat("::", name));
    }
  }
  void QualifiedPath(char tag) {
    if (tag != 'Y') {  // The place of the `impl` block, which is not shown.
      const size_t length = text_.size();
      OptionalNumber('s');
      Path(/*in_type=*/false);
      text_.resize(length);
    }
    Write("<");
    Type();
    if (tag != 'M') {
      Write(" as ");
      Path(/*in_type=*/true);
    }
    Write(">");
  }

  void Type() {
    Nested([&] { TypeWithTag(Next()); });
  }
  void TypeWithTag(char tag) {
    static constexpr std::array<std::string_view, 26> kBasicTypes = {
        "i8",    "bool", "char", "f64", "str",  "f32",  "",    "u8", "isize",
        "usize", "",     "i32",  "u32", "i128", "u128", "_",   "",   "",
        "i16",   "u16",  "()",   "...", "",     "i64",  "u64", "!"};
    if (tag >= 'a' && tag <= 'z') return Write(kBasicTypes[tag - 'a']);
    switch (tag) {
      case 'R':
      case 'Q':
        OptionalNumber('L');
        Write(tag == 'R' ? "&" : "&mut ");
        return Type();
      case 'P':
      case 'O':
        Write(tag == 'P' ? "*const " : "*mut ");
        return Type();
      case 'A':
      case 'S':
        return ArrayType(/*has_length=*/tag == 'A');
      case 'T':
        return List("(", ", ", ")", [&] { Type(); });
      case 'F':
        return FunctionType();
      case 'D':
        return TraitObjectType();
      case 'B':
        return BackReference([&] { Type(); });
      default:
        return PathWithTag(tag, /*in_type=*/true);
    }
  }
  void ArrayType(bool has_length) {
    Write("[");
    Type();
    if (has_length) {
      Write("; ");
      Constant();
    }
    Write("]");
  }
  void FunctionType() {
    OptionalNumber('G');
    if (Eat('U')) Write("unsafe ");
    if (Eat('K')) Write(Cat("extern \"", Eat('C') ? "C" : Identifier(), "\" "));
    List("fn(", ", ", ")", [&] { Type(); });
    if (Eat('u')) return;
    Write(" -> ");
    Type();
  }
  void TraitObjectType() {
    OptionalNumber('G');
    List("dyn ", " + ", "", [&] {
      Path(/*in_type=*/true);
      while (Eat('p')) {  // An associated type joins the trait's arguments.
        const bool has_arguments = text_.ends_with('>');
        if (has_arguments) text_.pop_back();
        Write(Cat(has_arguments ? ", " : "<", Identifier(), " = "));
        Type();
        Write(">");
      }
    });
    OptionalNumber('L');
  }

  void Constant() {
    const char type = Next();
    if (type == 'p') return Write("_");
    if (type == 'B') return Nested([&] { BackReference([&] { Constant(); }); });
    if (Eat('n')) Write("-");
    uint64_t value = 0;
    for (char digit = Next(); IsHexDigit(digit); digit = Next()) {
      value = value * 16 + (IsDigit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    Write(type != 'b' ? std::to_string(value) : value == 0 ? "false" : "true");
  }

  std::string_view symbol_;
  size_t at_ = 0;
  size_t steps_ = 0;
  int depth_ = 0;
  bool failed_ = false;
  std::string text_;
};

std::optional<char> RustEscape(std::string_view code) {
  constexpr std::pair<std::string_view, char> kEscapes[] = {{"LT", '<'}, {"GT", '>'}, {"LP", '('},
                                                            {"RP", ')'}, {"RF", '&'}, {"BP", '*'},
                                                            {"SP", '@'}, {"C", ','}};
  for (const auto& [escape, meaning] : kEscapes) {
    if (code == escape) return meaning;
  }
  const std::optional<uint64_t> point = ConsumePrefix(code, "u") ? ParseUnsigned(code, 16) : 0;
  if (point < uint64_t{' '} || point > uint64_t{'~'}) return std::nullopt;
  return static_cast<char>(*point);
}

}  // namespace

std::optional<std::string> DemangleRust(std::string_view name) {
  if (!ConsumePrefix(name, "_R")) return std::nullopt;
  return RustPrinter(name).Print();
}

std::string UnescapeRust(std::string_view name) {
  constexpr size_t kLongestEscape = 8;
  std::string text;
  while (!name.empty()) {
    // A part of a path may not start with "$", so it is given an underscore.
    if (name.starts_with("_$") && (text.empty() || text.ends_with("::"))) name.remove_prefix(1);
    const size_t close = name[0] == '$' ? name.substr(0, kLongestEscape).find('$', 1) : 0;
    const bool escaped = close != 0 && close != std::string_view::npos;
    if (const std::optional<char> meaning = RustEscape(name.substr(1, escaped ? close - 1 : 0))) {
      text += *meaning;
      name.remove_prefix(close + 1);
    } else if (ConsumePrefix(name, "..")) {
      text += "::";
    } else {
      text += name[0];
      name.remove_prefix(1);
    }
  }
  return text;
}

}  // namespace noworse
