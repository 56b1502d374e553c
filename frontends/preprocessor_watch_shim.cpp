#include "frontends/preprocessor_watch_shim.h"

#include "frontends/limits.h"

#include <clang/Lex/MacroArgs.h>

using namespace clang;

namespace {

// Clang numbers the bytes of each file that it enters and each macro that it expands, and aborts at 2^31.
constexpr uint64_t MOST_NUMBERED_BYTES = 3U << 29;

uintptr_t stack_place() {
    return reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
}

bool is_end(const Token &token) {
    return token.isOneOf(tok::eof, tok::eod);
}

unsigned length_of(const Token &token) {
    return token.isAnnotation() ? 0 : token.getLength();
}

// For each character that it escapes, Clang moves all that follow.
uint64_t cost_of_quoting(const Token &token) {
    constexpr uint64_t MOVED_PER_BYTE_MADE = 256;
    uint64_t length = length_of(token);
    return length + (token.isLiteral() ? length * length / MOVED_PER_BYTE_MADE : 0);
}

} // namespace

PreprocessorWatch::PreprocessorWatch(Preprocessor &preprocessor, Rules rules)
    : preprocessor(preprocessor), rules(rules), stack_start(stack_place()) {}

PreprocessorWatch *PreprocessorWatch::attach(Preprocessor &preprocessor, Rules rules,
                                             llvm::unique_function<void(const Token &)> on_token) {
    auto *watch = new PreprocessorWatch(preprocessor, rules);
    preprocessor.addPPCallbacks(std::unique_ptr<PPCallbacks>(watch));
    preprocessor.setPreprocessToken(true);
    preprocessor.setTokenWatcher([watch, on_token = std::move(on_token)](const Token &token) mutable {
        auto &result = const_cast<Token &>(token); // the very token that Lex is about to return
        watch->take(result);
        if (on_token && !watch->is_stopped)
            on_token(result);
        if (watch->is_stopped)
            watch->skip_to_end(result);
    });
    return watch;
}

void PreprocessorWatch::stop() {
    is_stopped = true;
    preprocessor.getDiagnostics().setSuppressAllDiagnostics(true);
}

void PreprocessorWatch::refuse(SourceLocation at, const llvm::Twine &problem) {
    DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
    diagnostics.Report(at, diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << problem.str();
    stop();
}

void PreprocessorWatch::check(SourceLocation at, uint64_t coming_steps) {
    if (is_stopped)
        return;
    if (stack_place() + rules.stack_bytes < stack_start)
        refuse(at, rules.too_deep);
    else if (steps + coming_steps > MAX_PREPROCESSOR_STEPS)
        refuse(at, "preprocessing takes more than " + llvm::Twine(MAX_PREPROCESSOR_STEPS) +
                       " tokens and macro expansions");
    else if (text_bytes > MAX_PREPROCESSOR_TEXT)
        refuse(at, "preprocessing makes more than " + llvm::Twine(MAX_PREPROCESSOR_TEXT) + " bytes of text");
    else if (preprocessor.getSourceManager().getNextLocalOffset() > MOST_NUMBERED_BYTES)
        refuse(at, "preprocessing reads more than " + llvm::Twine(MOST_NUMBERED_BYTES) +
                       " bytes of files and macros");
}

// Counts the text that # and ## are about to make, and returns the tokens that the arguments will give.
// It expands those arguments that Clang would, which Clang remembers.
uint64_t PreprocessorWatch::measure_expansion(const MacroInfo &macro, MacroArgs *arguments) {
    uint64_t tokens = 0, pasted_bytes = 0;
    ArrayRef<Token> body = macro.tokens();
    for (size_t i = 0; i < body.size() && tokens <= MAX_PREPROCESSOR_STEPS && !is_stopped; i++) {
        bool is_quoted = arguments && i && body[i - 1].isOneOf(tok::hash, tok::hashat);
        bool is_pasted =
            (i && body[i - 1].is(tok::hashhash)) || (i + 1 < body.size() && body[i + 1].is(tok::hashhash));
        const IdentifierInfo *word = arguments ? body[i].getIdentifierInfo() : nullptr;
        int parameter = word ? macro.getParameterNum(word) : -1;
        uint64_t bytes = parameter < 0 ? length_of(body[i]) : 0;
        if (parameter >= 0) {
            const Token *given = arguments->getUnexpArgument(parameter);
            if (!is_quoted && (!is_pasted || rules.expands_pasted_arguments) &&
                arguments->ArgNeedsPreexpansion(given, preprocessor))
                given = arguments->getPreExpArgument(parameter, preprocessor).data();
            for (; given->isNot(tok::eof); given++, tokens++)
                bytes += is_quoted ? cost_of_quoting(*given) : length_of(*given);
        }
        if (body[i].is(tok::hashhash))
            continue;
        pasted_bytes = bytes + (i && body[i - 1].is(tok::hashhash) ? pasted_bytes : 0); // each copies all
        text_bytes += is_pasted ? pasted_bytes : is_quoted ? bytes : 0;
    }
    return tokens;
}

void PreprocessorWatch::MacroExpands(const Token &name, const MacroDefinition &definition, SourceRange,
                                     const MacroArgs *arguments) {
    const MacroInfo &macro = *definition.getMacroInfo();
    steps++;
    check(name.getLocation(), measure_expansion(macro, const_cast<MacroArgs *>(arguments)));
    if (!is_stopped)
        return;
    for (const Token &token : macro.tokens()) { // so that it uses no argument and no other macro
        auto &blank = const_cast<Token &>(token);
        blank.setKind(tok::semi);
        blank.setIdentifierInfo(nullptr);
    }
}

void PreprocessorWatch::PragmaDirective(SourceLocation, PragmaIntroducerKind) {
    pragma_place = AFTER_PRAGMA;
}

// These crash, print, or compile other sources.
void PreprocessorWatch::follow_pragma(Token &token) {
    const IdentifierInfo *word = token.isAnnotation() ? nullptr : token.getIdentifierInfo();
    bool is_ignored =
        word && pragma_place == AFTER_CLANG && (word->isStr("__debug") || word->isStr("module"));
    pragma_place = word && pragma_place == AFTER_PRAGMA && word->isStr("clang") ? AFTER_CLANG : OUTSIDE;
    while (is_ignored && !is_end(token))
        preprocessor.LexUnexpandedToken(token);
}

// To the end of the macro argument, the directive or the source: whichever is being read.
void PreprocessorWatch::skip_to_end(Token &token) {
    if (auto *file = static_cast<Lexer *>(preprocessor.getCurrentFileLexer()); file && !is_end(token))
        file->seek(file->getBuffer().size(), false);
    if (is_skipping)
        return;
    is_skipping = true;
    while (!is_end(token))
        preprocessor.LexUnexpandedToken(token);
    is_skipping = false;
}

void PreprocessorWatch::take(Token &token) {
    steps++;
    text_bytes += length_of(token);
    check(token.getLocation(), 0);
    if (pragma_place != OUTSIDE)
        follow_pragma(token);
}
