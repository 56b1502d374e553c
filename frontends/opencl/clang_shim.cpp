// Clang's OpenCL C compiler, in process, reading through Sources and reporting to Diagnostics.
#include "frontends/preprocessor_watch_shim.h"
#include "support/escape_shim.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/OperatorPrecedence.h>
#include <clang/Basic/Stack.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

// Last, because Kiln's Vec macro would break Clang's headers.
extern "C" {
#include "frontends/opencl/clang_shim.h"
#include "frontends/opencl/extensions.h"
#include "frontends/opencl/source_limits.h"
}

using namespace clang;
namespace vfs = llvm::vfs;
namespace fs = llvm::sys::fs;

namespace {

vfs::Status make_status(const Twine &name, uint64_t identity, size_t size, fs::file_type type) {
    fs::UniqueID id(static_cast<uint64_t>(type), identity);
    return {name, id, {}, 0, 0, size, type, fs::all_read};
}

class OpenSourceFile : public vfs::File {
    const SourceFile *file;
    std::string requested_name;

  public:
    OpenSourceFile(const SourceFile *file, const Twine &name) : file(file), requested_name(name.str()) {}

    llvm::ErrorOr<vfs::Status> status() override {
        SmallString<256> normal(file->path);
        llvm::sys::path::remove_dots(normal, true);
        return make_status(requested_name,
                           file->identity ? file->identity : uint64_t{llvm::hash_value(normal.str())},
                           file->size, fs::file_type::regular_file);
    }
    // Clang compares this with the name in the #include, and warns where only letter case differs.
    llvm::ErrorOr<std::string> getName() override {
        return file->path;
    }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const Twine &, int64_t, bool,
                                                                 bool) override {
        return llvm::MemoryBuffer::getMemBuffer({file->data, file->size}, file->path);
    }
    std::error_code close() override {
        return {};
    }
};

class SourcesFileSystem : public vfs::ProxyFileSystem {
    const ClangJob *job;

  public:
    explicit SourcesFileSystem(const ClangJob *job) : ProxyFileSystem(vfs::getRealFileSystem()), job(job) {}

    llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &name) override {
        std::string path = name.str();
        Sources *sources = job->diagnostics->sources;
        const SourceFile *file = path == job->built_in_header->path ? job->built_in_header : nullptr;
        run_callback([&] {
            if (!file)
                file = sources_open(sources, path.c_str());
            if (!file)
                file = sources_open_ignoring_case(sources, path.c_str());
        });
        if (!file)
            return std::make_error_code(std::errc::no_such_file_or_directory);
        if (file->error)
            return std::error_code(file->error, std::generic_category());
        return std::make_unique<OpenSourceFile>(file, name);
    }
    // Clang opens files, and asks only for the status of folders, which a host's callback cannot list.
    llvm::ErrorOr<vfs::Status> status(const Twine &name) override {
        return make_status(name, llvm::hash_value(name.str()), 0, fs::file_type::directory_file);
    }
};

class DiagnosticForwarder : public DiagnosticConsumer {
    Diagnostics *diagnostics;

  public:
    explicit DiagnosticForwarder(Diagnostics *diagnostics) : diagnostics(diagnostics) {}

    void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &info) override {
        DiagnosticConsumer::HandleDiagnostic(level, info);
        SmallString<256> message;
        info.FormatDiagnostic(message);
        if (level == DiagnosticsEngine::Warning && denies_added_extension(message.c_str()))
            return;
        Location at = {};
        if (info.hasSourceManager() && info.getLocation().isValid()) {
            SourceManager &manager = info.getSourceManager();
            PresumedLoc place = manager.getPresumedLoc(manager.getFileLoc(info.getLocation()));
            if (place.isValid())
                at = {place.getFilename(), place.getLine(), place.getColumn()};
        }
        Severity severity = level >= DiagnosticsEngine::Error     ? SEVERITY_ERROR
                            : level == DiagnosticsEngine::Warning ? SEVERITY_WARNING
                                                                  : SEVERITY_NOTE;
        std::string flag = info.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(info.getID()).str();
        run_callback([&] {
            report(diagnostics, severity, at, flag.empty() ? nullptr : flag.c_str(),
                   name_missing_extension(diagnostics->arena, message.c_str()));
        });
    }
};

// Writes source types and places as the metadata that ir/kernel_metadata.h describes.
class MetadataWriter {
    ASTContext &ast;
    llvm::LLVMContext &context;

    llvm::Metadata *text(StringRef value) {
        return llvm::MDString::get(context, value);
    }
    llvm::Metadata *number(uint64_t value) {
        return llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), value));
    }

    llvm::MDNode *describe_record(const RecordDecl *record, llvm::Metadata *size) {
        const TypedefNameDecl *alias = record->getTypedefNameForAnonDecl();
        SmallVector<llvm::Metadata *> operands = {text(record->isUnion() ? "union" : "struct"), size,
                                                  text(alias ? alias->getName() : record->getName())};
        for (const FieldDecl *field : record->fields())
            operands.append({text(field->getName()), number(ast.getFieldOffset(field) / ast.getCharWidth()),
                             describe(field->getType())});
        return llvm::MDNode::get(context, operands);
    }

  public:
    MetadataWriter(ASTContext &ast, llvm::LLVMContext &context) : ast(ast), context(context) {}

    llvm::MDNode *locate(const Decl *declaration) {
        PresumedLoc place = ast.getSourceManager().getPresumedLoc(declaration->getLocation());
        return llvm::MDNode::get(
            context, {text(place.getFilename()), number(place.getLine()), number(place.getColumn())});
    }

    llvm::MDNode *describe(QualType type) {
        if (type->isIncompleteType())
            return llvm::MDNode::get(context, {text("unsigned"), number(1)});
        if (const auto *atomic = type->getAs<AtomicType>())
            return describe(atomic->getValueType());
        llvm::Metadata *size = number(ast.getTypeSizeInChars(type).getQuantity());
        if (const auto *vector = type->getAs<VectorType>())
            return llvm::MDNode::get(context, {text("vector"), size, describe(vector->getElementType()),
                                               number(vector->getNumElements())});
        if (const ConstantArrayType *array = ast.getAsConstantArrayType(type))
            return llvm::MDNode::get(context, {text("array"), size, describe(array->getElementType()),
                                               number(array->getZExtSize())});
        if (const RecordDecl *record = type->getAsRecordDecl())
            return describe_record(record->getDefinition(), size);
        const char *kind = type->isFloatingType()                     ? "float"
                           : type->isSignedIntegerOrEnumerationType() ? "signed"
                                                                      : "unsigned";
        return llvm::MDNode::get(context, {text(kind), size});
    }
};

TokenRole role_of(const Token &token) {
    if (getBinOpPrecedence(token.getKind(), true, false) == prec::Assignment)
        return ROLE_ASSIGNMENT;
    switch (token.getKind()) {
    case tok::comma: return ROLE_COMMA;
    case tok::semi:
    case tok::kw_case: return ROLE_STATEMENT_END;
    case tok::l_paren: return ROLE_OPEN_PARENTHESIS;
    case tok::l_square: return ROLE_OPEN_SUBSCRIPT;
    case tok::l_brace: return ROLE_OPEN_BRACE;
    case tok::r_paren:
    case tok::r_square:
    case tok::r_brace: return ROLE_CLOSE;
    case tok::colon: return ROLE_OPERAND;
    default: return tok::getPunctuatorSpelling(token.getKind()) ? ROLE_OPERATOR : ROLE_OPERAND;
    }
}

constexpr PreprocessorWatch::Rules PREPROCESSOR_RULES = {7 << 20, "the source nests too deeply", false};

// What a type is made from, directly; a struct counts through its members.
const Type *inner_type(const Type *type) {
    QualType inner = type->getLocallyUnqualifiedSingleStepDesugaredType();
    if (inner.getTypePtr() != type)
        return inner.getTypePtr();
    if (const auto *array = dyn_cast<ArrayType>(type))
        return array->getElementType().getTypePtr();
    if (const auto *function = dyn_cast<FunctionType>(type))
        return function->getReturnType().getTypePtr();
    return type->getPointeeType().getTypePtrOrNull();
}

// Passes what Clang parses to source_limits.h.
class LimitWatcher {
    SourceLimits limits = {};
    PreprocessorWatch *watch = nullptr;
    unsigned parser_tokens = 0;
    size_t known_types = 0;

    template <typename Count> void check(SourceLocation at, Count count) {
        const char *problem = nullptr;
        if (!run_callback([&] { problem = count(); }))
            watch->stop();
        else if (problem)
            watch->refuse(at, problem);
    }

    const char *count_new_types(const ASTContext &ast) {
        const char *problem = nullptr;
        for (; !problem && known_types < ast.getTypes().size(); known_types++)
            problem =
                count_type(&limits, ast.getTypes()[known_types], inner_type(ast.getTypes()[known_types]));
        return problem;
    }

  public:
    struct MemberCounter : ASTConsumer {
        LimitWatcher &watcher;
        explicit MemberCounter(LimitWatcher &watcher) : watcher(watcher) {}
        void HandleTagDeclDefinition(TagDecl *tag) override {
            const auto *record = dyn_cast<RecordDecl>(tag);
            if (!record)
                return;
            for (const FieldDecl *field : record->fields()) {
                const RecordDecl *inner = field->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl();
                watcher.check(field->getLocation(), [&] {
                    return count_member(&watcher.limits, record, field->getType().getTypePtr(), inner);
                });
            }
        }
    };

    explicit LimitWatcher(const ClangJob *job) {
        limits.arena = job->diagnostics->arena;
    }

    void attach(CompilerInstance &compiler, std::function<void(const Token &)> on_parser_token) {
        auto on_token = [this, &compiler, on_parser_token = std::move(on_parser_token)](const Token &token) {
            if (parser_tokens == compiler.getPreprocessor().getTokenCount())
                return;
            parser_tokens = compiler.getPreprocessor().getTokenCount();
            check(token.getLocation(), [&] {
                const char *problem = count_new_types(compiler.getASTContext());
                return problem ? problem : count_parser_token(&limits, role_of(token));
            });
            on_parser_token(token);
        };
        watch = PreprocessorWatch::attach(compiler.getPreprocessor(), PREPROCESSOR_RULES, on_token);
    }
};

class CompileAction : public ASTFrontendAction {
    llvm::LLVMContext &context;
    LimitWatcher watcher;
    CodeGenerator *generator = nullptr;

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef file) override {
        std::unique_ptr<CodeGenerator> consumer = CreateLLVMCodeGen(compiler, file, context);
        generator = consumer.get();
        std::vector<std::unique_ptr<ASTConsumer>> consumers;
        consumers.push_back(std::make_unique<LimitWatcher::MemberCounter>(watcher));
        consumers.push_back(std::move(consumer));
        return std::make_unique<MultiplexConsumer>(std::move(consumers));
    }

    void look_for_double(const Token &token) {
        const IdentifierInfo *word = token.isAnnotation() ? nullptr : token.getIdentifierInfo();
        if (word && word->getName().starts_with("double") &&
            !getCompilerInstance().getSourceManager().isInSystemHeader(token.getLocation()))
            names_double = true;
    }

    void ExecuteAction() override {
        watcher.attach(getCompilerInstance(), [this](const Token &token) { look_for_double(token); });
        ASTFrontendAction::ExecuteAction();
    }

    void EndSourceFileAction() override {
        CompilerInstance &compiler = getCompilerInstance();
        if (compiler.getDiagnostics().hasErrorOccurred() || !generator)
            return;
        module = generator->ReleaseModule();
        for (const Decl *declaration : compiler.getASTContext().getTranslationUnitDecl()->decls())
            if (const auto *function = dyn_cast<FunctionDecl>(declaration))
                if (function->hasAttr<DeviceKernelAttr>() && function->isThisDeclarationADefinition())
                    attach_source_facts(compiler.getASTContext(), function);
    }

    void attach_source_facts(ASTContext &ast, const FunctionDecl *kernel) {
        llvm::Function *function = module->getFunction(kernel->getName());
        if (!function)
            return;
        MetadataWriter writer(ast, context);
        SmallVector<llvm::Metadata *> layouts, locations = {writer.locate(kernel)};
        for (const ParmVarDecl *parameter : kernel->parameters()) {
            QualType type = parameter->getType();
            layouts.push_back(writer.describe(type->isPointerType() ? type->getPointeeType() : type));
            locations.push_back(writer.locate(parameter));
        }
        function->setMetadata("kernel_arg_layout", llvm::MDNode::get(context, layouts));
        function->setMetadata("kernel_locations", llvm::MDNode::get(context, locations));
    }

  public:
    std::unique_ptr<llvm::Module> module;
    bool names_double = false;
    explicit CompileAction(const ClangJob *job) : context(*llvm::unwrap(job->context)), watcher(job) {}
};

class PreprocessAction : public PreprocessorFrontendAction {
    void ExecuteAction() override {
        CompilerInstance &compiler = getCompilerInstance();
        llvm::raw_string_ostream stream(text);
        compiler.getPreprocessorOutputOpts().ShowCPP = true;
        PreprocessorWatch::attach(compiler.getPreprocessor(), PREPROCESSOR_RULES);
        DoPrintPreprocessedInput(compiler.getPreprocessor(), &stream, compiler.getPreprocessorOutputOpts());
    }

  public:
    std::string text;
};

bool run_action(const ClangJob *job, FrontendAction &action) {
    DiagnosticForwarder forwarder(job->diagnostics);
    auto invocation = std::make_shared<CompilerInvocation>();
    DiagnosticOptions parsing_options;
    DiagnosticsEngine parsing(DiagnosticIDs::create(), parsing_options, &forwarder, false);
    if (!CompilerInvocation::CreateFromArgs(*invocation, {job->arguments.items, job->arguments.count},
                                            parsing))
        return false;
    invocation->getDiagnosticOpts().ShowCarets = false; // or Clang prints its count of errors
    noteBottomOfStack(/*ForceSet=*/true);               // each compilation has a stack of its own
    CompilerInstance compiler(invocation);
    compiler.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<SourcesFileSystem>(job));
    compiler.createDiagnostics(&forwarder, false);
    return compiler.ExecuteAction(action);
}

} // namespace

ClangResult clang_compile(const ClangJob *job) {
    CompileAction action(job);
    bool is_done = run_action(job, action);
    resume_escape();
    return {is_done ? llvm::wrap(action.module.release()) : nullptr, action.names_double};
}

bool clang_preprocess(const ClangJob *job, Bytes *text) {
    PreprocessAction action;
    bool is_done = run_action(job, action);
    resume_escape();
    if (is_done)
        bytes_append(job->diagnostics->arena, text, action.text.data(), action.text.size());
    return is_done;
}
