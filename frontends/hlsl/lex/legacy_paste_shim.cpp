// Clang pastes an argument as it was written, so the macro is entered in a wider form, whose extra
// arguments are the others after expansion:
//
//     #define NAMED(a) item_##a = #a         NAMED(ROW)
//     #define NAMED(a', a) item_##a' = #a    NAMED(2, ROW)
//
// Clang's own expansion follows the callback. It finds the macro empty, and does nothing.
#include "frontends/hlsl/lex/legacy_paste_shim.h"

#include <clang/Lex/MacroArgs.h>

namespace {

bool is_paste(const clang::Token &token) {
    return token.is(clang::tok::hashhash);
}

// `, ## __VA_ARGS__` is no paste.
bool is_pasted(llvm::ArrayRef<clang::Token> body, size_t at) {
    return (at + 1 < body.size() && is_paste(body[at + 1])) ||
           (at > 1 && is_paste(body[at - 1]) && body[at - 2].isNot(clang::tok::comma));
}

// A macro stays disabled while its expansion is read.
void take_form(clang::MacroInfo &macro, const clang::MacroInfo &form) {
    bool is_enabled = macro.isEnabled();
    macro = form;
    if (!is_enabled)
        macro.DisableMacro();
}

clang::MacroInfo *make_form(clang::Preprocessor &preprocessor, const clang::MacroInfo &like,
                            llvm::ArrayRef<const clang::IdentifierInfo *> parameters,
                            llvm::ArrayRef<clang::Token> body) {
    clang::MacroInfo *form = preprocessor.AllocateMacroInfo(like.getDefinitionLoc());
    form->setDefinitionEndLoc(like.getDefinitionEndLoc());
    form->setIsFunctionLike();
    if (like.isC99Varargs())
        form->setIsC99Varargs();
    if (like.isGNUVarargs())
        form->setIsGNUVarargs();
    if (like.hasCommaPasting())
        form->setHasCommaPasting();
    form->setParameterList({const_cast<clang::IdentifierInfo *const *>(parameters.data()), parameters.size()},
                           preprocessor.getPreprocessorAllocator());
    form->setTokens(body, preprocessor.getPreprocessorAllocator());
    return form;
}

// So that Clang does not expand the argument again, which would count __COUNTER__ twice.
void set_expansion(clang::Preprocessor &preprocessor, clang::MacroArgs &arguments, unsigned index,
                   const std::vector<clang::Token> &expansion) {
    auto &first = const_cast<clang::Token &>(*arguments.getUnexpArgument(index));
    clang::Token written = std::exchange(first, expansion.back()); // for a moment, the argument is empty
    const_cast<std::vector<clang::Token> &>(arguments.getPreExpArgument(index, preprocessor)) = expansion;
    first = written;
}

} // namespace

LegacyPaste::Forms LegacyPaste::make_forms(const clang::MacroInfo &macro) {
    Forms forms{preprocessor.AllocateMacroInfo({})};
    *forms.written = macro;
    llvm::SmallVector<const clang::IdentifierInfo *> parameters;
    for (const clang::IdentifierInfo *parameter : macro.params())
        parameters.push_back(preprocessor.getIdentifierInfo((parameter->getName() + "'").str()));
    parameters.append(macro.param_begin(), macro.param_end());
    llvm::SmallVector<clang::Token> body(macro.tokens());
    for (size_t i = 0; i < body.size(); i++) {
        int parameter = body[i].getIdentifierInfo() ? macro.getParameterNum(body[i].getIdentifierInfo()) : -1;
        if (parameter < 0 || (i && body[i - 1].isOneOf(clang::tok::hash, clang::tok::hashat)))
            continue;
        if (!llvm::is_contained(forms.expanded, static_cast<unsigned>(parameter)))
            forms.expanded.push_back(parameter);
        if (is_pasted(body, i))
            body[i].setIdentifierInfo(const_cast<clang::IdentifierInfo *>(parameters[parameter]));
    }
    forms.widened = make_form(preprocessor, macro, parameters, body);
    forms.empty = make_form(preprocessor, macro, macro.params(), {});
    return forms;
}

clang::MacroArgs *LegacyPaste::widen_arguments(const Forms &forms, clang::MacroArgs &arguments) {
    unsigned count = forms.written->getNumParams();
    for (unsigned i : forms.expanded)
        arguments.getPreExpArgument(i, preprocessor);
    llvm::SmallVector<clang::Token> tokens, written;
    for (unsigned i = 0; i < count; i++) {
        const clang::Token *first = arguments.getUnexpArgument(i);
        written.append(first, first + clang::MacroArgs::getArgLength(first) + 1);
        if (llvm::is_contained(forms.expanded, i))
            llvm::append_range(tokens, arguments.getPreExpArgument(i, preprocessor));
        else
            tokens.push_back(written.back());
    }
    tokens.append(written);
    clang::MacroArgs *wide =
        clang::MacroArgs::create(forms.widened, tokens, arguments.isVarargsElidedUse(), preprocessor);
    for (unsigned i : forms.expanded)
        set_expansion(preprocessor, *wide, count + i, arguments.getPreExpArgument(i, preprocessor));
    return wide;
}

void LegacyPaste::MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                               clang::SourceRange range, const clang::MacroArgs *arguments) {
    clang::MacroInfo *macro = definition.getMacroInfo();
    if (!arguments || llvm::none_of(macro->tokens(), is_paste))
        return;
    if (!known.contains(macro))
        known[macro] = make_forms(*macro);
    Forms forms = known[macro]; // the arguments may use other macros, which moves the map
    clang::MacroArgs *wide = widen_arguments(forms, const_cast<clang::MacroArgs &>(*arguments));
    clang::Token place = name;
    take_form(*macro, *forms.widened);
    preprocessor.EnterMacro(place, range.getEnd(), macro, wide);
    take_form(*macro, *forms.empty);
    emptied = macro;
}

void LegacyPaste::restore_macro() {
    if (emptied)
        take_form(*emptied, *known[emptied].written);
    emptied = nullptr;
}
