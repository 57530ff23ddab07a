// The builtin functions that reach the running script's variables, or run more source in it.
#include "builtins/types/callables.h"
#include "compiler/compiler.h"
#include "support/utf8.h"

namespace cloche {
namespace {

// --- Variables ---

// What a frame's slot holds, directly or in a cell. Empty when unbound.
Value variable_value(Value slot) {
  const Cell* cell = slot.is_empty() ? nullptr : slot.as<Cell>();
  return cell != nullptr ? cell->value : slot;
}

Result<FrameView> calling_frame(Vm& vm) {
  FrameView frame = guest_frame(vm);
  if (frame.code == nullptr) return vm.raise(Exc::SystemError, "no script is running");
  return frame;
}

Result<Dict*> builtin_globals(Vm& vm) { return TRY(calling_frame(vm)).code->globals; }

// The mapping in which a frame keeps its variables, or else a new dict of them.
Result<Value> own_variables(Vm& vm, const FrameView& frame) {
  if (frame.code->shape.scope == ScopeKind::Module) return frame.code->globals;
  if (frame.code->shape.scope == ScopeKind::Namespace && !frame.locals.empty())
    return or_none(variable_value(frame.locals[0]));
  Dict* variables = TRY(Dict::make(vm));
  for (size_t i = 0; i < frame.locals.size(); ++i) {
    const Str* name = frame.code->local_names[i];
    Value value = variable_value(frame.locals[i]);
    if (!value.is_empty() && !name->view().starts_with('.')) TRY(variables->set(vm, name, value));
  }
  return variables;
}

// Inside a comprehension, this is a copy that also has the comprehension's variables.
Result<Value> builtin_locals(Vm& vm) {
  FrameView frame = TRY(calling_frame(vm));
  TRY(vm.charge(frame.locals.size()));
  Value own = TRY(own_variables(vm, frame));
  Dict* copy = nullptr;
  for (size_t i = 0; i < frame.locals.size(); ++i) {
    std::string_view name = frame.code->local_names[i]->view();
    Value value = variable_value(frame.locals[i]);
    if (value.is_empty() || !name.starts_with('.') || name.starts_with("..")) continue;
    if (copy == nullptr) copy = TRY(own.is<Dict>() ? own.as<Dict>()->copy(vm) : Dict::make(vm));
    TRY(copy->set(vm, TRY(Str::make(vm, name.substr(1))), value));
  }
  return copy != nullptr ? copy : own;
}

Outcome builtin_vars(Vm& vm, Value object) {
  if (object.is_missing()) return builtin_locals(vm);
  return vm.defer("_prelude.introspection.attributes"_library, {object});
}

// --- Source ---

// What compile() gives. Code is tied to its globals, so each run compiles the source again.
struct CheckedSource : Native {
  static const TypeSpec kType;
  const Str* text;
  const Str* filename;
  CompileMode mode;

  void fields(auto& visit) { visit(text, filename, mode); }
  bool is_sound(Vm&) const { return mode <= CompileMode::Expression; }
};

Result<const Str*> source_text(Vm& vm, Value source, std::string_view complaint) {
  if (const Str* text = unwrap(source).as<Str>()) return text;
  std::string_view bytes;
  if (!get_bytes(source, bytes)) return vm.raise(Exc::TypeError, complaint);
  TRY(vm.charge_bytes(bytes.size()));
  if (utf8::valid_prefix(bytes, utf8::Surrogates::Refused) != bytes.size())
    return vm.raise(Exc::SyntaxError, "source code is not valid UTF-8");
  return Str::make(vm, bytes);
}

Result<Function*> load(Vm& vm, const CheckedSource& source, Dict& globals, bool takes_namespace) {
  std::string_view text = source.text->view();
  if (source.mode == CompileMode::Expression) {
    TRY(vm.charge_bytes(text.size()));
    while (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
  }
  return load_source(vm, text, {source.mode, takes_namespace}, globals,
                     {source.filename->view(), vm.host() == nullptr});
}

Result<CheckedSource*> make_source(Vm& vm, const Str& text, const Str& filename, CompileMode mode) {
  CheckedSource* source = TRY(vm.make<CheckedSource>());
  source->text = &text;
  source->filename = &filename;
  source->mode = mode;
  return source;
}

Result<CheckedSource*> builtin_compile(Vm& vm, Value text, const Str& filename, const Str& mode,
                                       int64_t flags, bool, int64_t optimize) {
  if (mode.view() == "single" || flags != 0 || optimize > 0)
    return vm.raise(Exc::ValueError,
                    "compile() supports only the modes 'exec' and 'eval', with no flags");
  if (mode.view() != "exec" && mode.view() != "eval")
    return vm.raise(Exc::ValueError, "compile() mode must be 'exec', 'eval' or 'single'");
  const Str* checked =
      TRY(source_text(vm, text, "compile() arg 1 must be a string, bytes or AST object"));
  CheckedSource* source =
      TRY(make_source(vm, *checked, filename,
                      mode.view() == "eval" ? CompileMode::Expression : CompileMode::Module));
  TRY(load(vm, *source, *TRY(Dict::make(vm)), false));
  return source;
}

Result<Dict*> given_globals(Vm& vm, Value given, bool is_eval) {
  Dict* globals = unwrap(given).as<Dict>();
  if (globals == nullptr) {
    if (is_eval) return vm.raise(Exc::TypeError, "globals must be a dict");
    return vm.raise(Exc::TypeError, "exec() globals must be a dict, not {}", vm.type_of(given));
  }
  TRY(vm.check_writable(*globals));
  if (globals->find(*"__builtins__"_s) == nullptr)
    TRY(globals->set(vm, "__builtins__"_s, TRY(import_module(vm, "builtins"))->dict));
  return globals;
}

template <CompileMode kMode>
Outcome run(Vm& vm, Value code, Value given, Value locals) {
  constexpr bool kIsEval = kMode == CompileMode::Expression;
  Dict* globals = TRY(given.is_none() ? builtin_globals(vm) : given_globals(vm, given, kIsEval));
  if (locals.is_none()) {
    locals = given.is_none() ? TRY(builtin_locals(vm)) : given;
  } else if (vm.type_of(locals).slot(vm, Slot::GetItem).is_empty()) {
    if (kIsEval) return vm.raise(Exc::TypeError, "locals must be a mapping");
    return vm.raise(Exc::TypeError, "locals must be a mapping or None, not {}", vm.type_of(locals));
  }
  const CheckedSource* source = code.as<CheckedSource>();
  if (source == nullptr) {
    const Str* text =
        TRY(source_text(vm, code,
                        kIsEval ? "eval() arg 1 must be a string, bytes or code object"
                                : "exec() arg 1 must be a string, bytes or code object"));
    source = TRY(make_source(vm, *text, *"<string>"_s, kMode));
  }
  bool takes_namespace = locals != globals;
  Function* function = TRY(load(vm, *source, *globals, takes_namespace));
  Values arguments(&locals, takes_namespace ? 1 : 0);
  Outcome running = vm.defer(function, {}, arguments);
  return kIsEval ? running : for_effect(vm, running);
}

Value get_filename(Vm&, const CheckedSource& self) { return self.filename; }

Result<Str*> source_repr(Vm& vm, const CheckedSource& self) {
  return vm.format_message("<code object <module> at {}, file \"{}\", line 1>",
                           {TRY(address_of(vm, &self)), self.filename});
}

constexpr Member kSourceMembers[] = {
    method<source_repr>("__repr__(self, /)"),
    getter<get_filename>("co_filename"),
};

constinit const TypeSpec CheckedSource::kType{
    .name = "code", .members = kSourceMembers, .layout = layout_of<CheckedSource>()};

// --- Modules and leaving ---

Result<Module*> builtin_import(Vm& vm, const Str& name, Value, Value, bool has_from_list,
                               int64_t level) {
  if (level != 0)
    return vm.raise(Exc::ImportError, "attempted relative import with no known parent package");
  if (name.size == 0) return vm.raise(Exc::ValueError, "Empty module name");
  Module* module = TRY(import_module(vm, name.view()));
  size_t dot = name.view().find('.');
  if (has_from_list || dot == std::string_view::npos) return module;
  return import_module(vm, name.view().substr(0, dot));
}

Status builtin_exit(Vm& vm, Value code) { return vm.raise_with(Exc::SystemExit, {code}); }

constexpr Member kFunctions[] = {
    function<builtin_globals>("globals()"),
    function<builtin_locals>("locals()"),
    function<builtin_vars>("vars(object=?, /)"),
    function<run<CompileMode::Expression>>("eval(source, /, globals=None, locals=None)"),
    function<run<CompileMode::Module>>("exec(source, /, globals=None, locals=None)"),
    function<builtin_compile>(
        "compile(source, filename, mode, flags=0, dont_inherit=False, optimize=-1)"),
    function<builtin_import>("__import__(name, globals=None, locals=None, fromlist=(), level=0)"),
    function<builtin_exit>("exit(code=None)"),
    function<builtin_exit>("quit(code=None)"),
    unexported(CheckedSource::kType),
};

}  // namespace

extern constinit const Members kEvaluationFunctions{kFunctions};

}  // namespace cloche
