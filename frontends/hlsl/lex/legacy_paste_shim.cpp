// -flegacy-macro-expansion: an argument is expanded before ## pastes it.
//
// Clang expands every argument that has no ## beside it. So the ## tokens of a macro wear a disguise
// while its arguments are substituted, and lose it before the result is scanned. The linker puts the
// two functions at the end in place of Clang's.
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>

namespace {

constexpr clang::tok::TokenKind DISGUISE = clang::tok::spaceship; // no token before C++20

// preprocessor_shim.cpp keeps the option in a flag that Clang's preprocessor does not read.
bool is_legacy(const clang::Preprocessor &preprocessor) {
    return preprocessor.getLangOpts().MSVCCompat && preprocessor.getLangOpts().MSVolatile;
}

bool is_paste(const clang::Token &token) {
    return token.is(clang::tok::hashhash);
}

int parameter_of(const clang::MacroInfo &macro, const clang::Token &token) {
    return token.getIdentifierInfo() ? macro.getParameterNum(token.getIdentifierInfo()) : -1;
}

// Whether each token of the body gives anything. This expands the arguments, which Clang remembers, so
// no other use of the macro starts while it is disguised.
llvm::SmallVector<bool> expand_arguments(clang::Preprocessor &preprocessor, const clang::MacroInfo &macro,
                                         clang::MacroArgs &arguments) {
    llvm::SmallVector<bool> gives_tokens;
    bool is_quoted = false;
    for (const clang::Token &token : macro.tokens()) {
        int parameter = is_quoted ? -1 : parameter_of(macro, token);
        gives_tokens.push_back(
            parameter < 0 || arguments.getPreExpArgument(parameter, preprocessor)[0].isNot(clang::tok::eof));
        is_quoted = token.isOneOf(clang::tok::hash, clang::tok::hashat);
    }
    return gives_tokens;
}

// A ## with nothing on one side becomes a copy of that side, and so vanishes with it.
void disguise_pastes(llvm::MutableArrayRef<clang::Token> body, llvm::ArrayRef<clang::Token> written,
                     llvm::ArrayRef<bool> gives_tokens) {
    bool has_left = false;
    for (size_t i = 1; i + 1 < body.size(); i++) {
        if (!is_paste(written[i]) || written[i - 1].is(clang::tok::comma)) // `, ## __VA_ARGS__` is no paste
            continue;
        has_left = gives_tokens[i - 1] || (has_left && i > 1 && is_paste(written[i - 2]));
        if (has_left && gives_tokens[i + 1])
            body[i].setKind(DISGUISE);
        else
            body[i] = written[has_left ? i + 1 : i - 1];
    }
}

} // namespace

#define ENTER \
    "_ZN5clang12Preprocessor10EnterMacroERNS_5TokenENS_14SourceLocationEPNS_9MacroInfoEPNS_9MacroArgsE"
using Enter = void(clang::Preprocessor &, clang::Token &, clang::SourceLocation, clang::MacroInfo *,
                   clang::MacroArgs *);
Enter clang_enter_macro __asm__("__real_" ENTER);
Enter enter_macro __asm__("__wrap_" ENTER);

#define KEEP "_ZN5clang12Preprocessor24cacheMacroExpandedTokensEPNS_10TokenLexerEN4llvm8ArrayRefINS_5TokenEEE"
using Keep = clang::Token *(clang::Preprocessor &, clang::TokenLexer *, llvm::ArrayRef<clang::Token>);
Keep clang_keep_substituted __asm__("__real_" KEEP);
Keep keep_substituted __asm__("__wrap_" KEEP);

void enter_macro(clang::Preprocessor &preprocessor, clang::Token &name, clang::SourceLocation end,
                 clang::MacroInfo *macro, clang::MacroArgs *arguments) {
    if (!is_legacy(preprocessor) || !arguments || llvm::none_of(macro->tokens(), is_paste)) {
        clang_enter_macro(preprocessor, name, end, macro, arguments);
        return;
    }
    llvm::MutableArrayRef body(const_cast<clang::Token *>(macro->tokens_begin()), macro->getNumTokens());
    llvm::SmallVector<clang::Token> written(macro->tokens());
    disguise_pastes(body, written, expand_arguments(preprocessor, *macro, *arguments));
    clang_enter_macro(preprocessor, name, end, macro, arguments);
    llvm::copy(written, body.begin());
}

clang::Token *keep_substituted(clang::Preprocessor &preprocessor, clang::TokenLexer *lexer,
                               llvm::ArrayRef<clang::Token> tokens) {
    if (!is_legacy(preprocessor))
        return clang_keep_substituted(preprocessor, lexer, tokens);
    llvm::SmallVector<clang::Token> plain(tokens);
    for (clang::Token &token : plain)
        if (token.is(DISGUISE))
            token.setKind(clang::tok::hashhash);
    return clang_keep_substituted(preprocessor, lexer, plain);
}
