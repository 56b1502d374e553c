extern "C" {
#include "tools/inspect/object_shim.h"
}

#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ELFObjectFile.h>

using namespace llvm;

const char *object_processor(LLVMBinaryRef object) {
    const auto *elf = dyn_cast<object::ELFObjectFileBase>(object::unwrap(object));
    return elf && elf->getArch() == Triple::amdgcn ? elf->tryGetCPUName().value_or("unknown").data()
                                                   : nullptr;
}

bool object_is_loadable(LLVMBinaryRef object) {
    return cast<object::ELFObjectFileBase>(object::unwrap(object))->getEType() == ELF::ET_DYN;
}

// A stripped code object has only its dynamic symbols.
void object_visit_functions(LLVMBinaryRef object, FunctionVisitor *visit, void *user) {
    const auto *elf = cast<object::ELFObjectFileBase>(object::unwrap(object));
    for (const object::ELFSymbolRef &symbol :
         elf->symbols().empty() ? elf->getDynamicSymbolIterators() : elf->symbols()) {
        std::optional<object::section_iterator> section = expectedToOptional(symbol.getSection());
        if (symbol.getELFType() != ELF::STT_FUNC || !section || *section == elf->section_end())
            continue;
        uint64_t address = expectedToOptional(symbol.getAddress()).value_or(0);
        StringRef code = expectedToOptional((*section)->getContents()).value_or("");
        code = code.substr(address - (*section)->getAddress(), symbol.getSize());
        visit(user, expectedToOptional(symbol.getName()).value_or("").str().c_str(), address, code.data(),
              code.size());
    }
}

static json_t *to_json(msgpack::DocNode node) {
    json_t *result = nullptr;
    switch (node.getKind()) {
    case msgpack::Type::Int: return json_integer(node.getInt());
    case msgpack::Type::UInt: return json_integer(static_cast<json_int_t>(node.getUInt()));
    case msgpack::Type::Boolean: return json_boolean(node.getBool());
    case msgpack::Type::String: return json_stringn(node.getString().data(), node.getString().size());
    case msgpack::Type::Array:
        result = json_array();
        for (msgpack::DocNode item : node.getArray())
            json_array_append_new(result, to_json(item));
        return result;
    case msgpack::Type::Map:
        result = json_object();
        for (auto &[key, value] : node.getMap())
            if (key.isString())
                json_object_setn_new(result, key.getString().data(), key.getString().size(), to_json(value));
        return result;
    default: return json_null();
    }
}

json_t *json_from_message_pack(const char *data, size_t size) {
    msgpack::Document document;
    return document.readFromBlob({data, size}, false) ? to_json(document.getRoot()) : nullptr;
}

struct LineTable {
    std::unique_ptr<DWARFContext> context;
    std::string file;
    uint64_t section = object::SectionedAddress::UndefSection;
};

LineTable *line_table_open(LLVMBinaryRef object) {
    const auto &file = *cast<object::ObjectFile>(object::unwrap(object));
    auto *table = new LineTable{DWARFContext::create(file, DWARFContext::ProcessDebugRelocations::Process,
                                                     nullptr, "", consumeError, consumeError)};
    for (const object::SectionRef &section : file.sections())
        if (section.isText())
            table->section = section.getIndex();
    return table;
}

void line_table_close(LineTable *table) {
    delete table;
}

SourceLine line_table_find(LineTable *table, uint64_t address) {
    DILineInfoSpecifier wanted(DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, DINameKind::None);
    DILineInfo found =
        table->context->getLineInfoForAddress({address, table->section}, wanted).value_or(DILineInfo());
    table->file = found.FileName;
    return {table->file.c_str(), found.Source ? found.Source->data() : nullptr, found.Line};
}
