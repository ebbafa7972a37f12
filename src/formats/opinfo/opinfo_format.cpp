#include "formats/opinfo/opinfo_format.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/literal_json.h"
#include "formats/json_probe.h"
#include "formats/opinfo/check_rows.h"
#include "formats/opinfo/python_literal.h"
#include "formats/opinfo/registration.h"

namespace tl::opinfo {
namespace {

using Kind = Literal::Kind;

Literal parse_object(std::string_view text) {
  const bool is_python = text.starts_with('{') && trim(text.substr(1)).starts_with('\'');
  return is_python ? parse_json(json_of_python_literal(text)) : parse_json(text);
}

bool is_reg_op(const Literal& object) { return find_attribute(object.fields, "op_name") != nullptr; }

// One object has its braces at the start of only one line.
bool is_json_lines(std::string_view body) {
  return body.starts_with('{') && body.contains("\n{") && has_json_key(body, "op_name");
}

class Decoder {
 public:
  explicit Decoder(Model& model) : model_(model) {}

  void run(std::string_view body) {
    const std::string_view form = is_json_lines(body) ? read_lines(body) : read_whole(body.empty() ? "{}" : body);
    std::vector<Text> columns;
    for (const std::string_view column : {"name", "imply_type", "ports", "dtypes", "formats"}) {
      columns.push_back(model_.add_text(column));
    }
    model_.add(Listing{.key = model_.add_text("operators"),
                       .title = model_.add_text("Registered operators"),
                       .columns = model_.add_range(columns),
                       .rows = model_.add_range(rows_)});
    model_.header = {.title = model_.add_text("MindSpore op-info"),
                     .metadata = model_.add_attributes({{"form", Literal::of_string(form)}})};
  }

 private:
  void add(Registration registration) { rows_.push_back(model_.add_attributes(listed(std::move(registration)))); }

  // A bad line spoils that line only.
  std::string_view read_lines(std::string_view body) {
    std::size_t number = 0;
    for (const std::string_view line : split(body, '\n')) {
      ++number;
      if (line.empty()) continue;
      try {
        Literal object = parse_object(line);
        if (!is_reg_op(object)) fail_invalid("it has no op_name");
        add(from_reg_op(std::move(object)));
      } catch (const Error& error) {
        model_.report(Severity::error, {}, concat("line ", number, " is left out: ", error.cause()));
      }
    }
    if (rows_.empty()) fail_invalid("no line of this op-info file is a whole registration");
    return "one registration a line";
  }

  std::string_view read_whole(std::string_view body) {
    Literal json = parse_object(body);
    if (is_reg_op(json)) {
      add(from_reg_op(std::move(json)));
      return "one registration";
    }
    for (Literal& object : json.items) add(from_reg_op(std::move(object)));
    for (Attribute& entry : json.fields) {
      if (entry.value.kind == Kind::map) {
        add(from_vendor_entry(std::move(entry)));
      } else {
        model_.report(Severity::warning, {}, concat(entry.name, " is left out: it is not an operator's entry"));
      }
    }
    return json.kind == Kind::list ? "a list of registrations" : "keyed by operator type";
  }

  Model& model_;
  std::vector<PackedAttributes> rows_;
};

class OpInfoFormat final : public Format {
 public:
  std::string_view name() const override { return "opinfo"; }

  Match sniff(const Probe& probe) const override {
    const auto has = [&](std::string_view key) { return has_json_key(probe.head, key); };
    if (has("op_name") && (has("dtype_format") || has("imply_type") || has("fusion_type"))) return Match::certain;
    if (has("op_name") || has("opInfo") || has("opFile") || has("opInterface")) return Match::plausible;
    if ((has("input0") || has("output0")) && (has("paramType") || has("dtype"))) return Match::plausible;
    // MindSpore writes these two even when it has nothing to register, and then only the name is left to go by.
    const std::string& name = probe.file.name();
    const std::string_view body = json_body(probe.head);
    const bool is_named_so = name.ends_with("-ops-info.json") || name == "cust_aicpu_kernel.json";
    return is_named_so && (body.empty() || body == "{}") ? Match::plausible : Match::none;
  }

  void decode(const Source& file, const FindFile& /*find_file*/, Document& document) const override {
    document.add_source(file->name(), file);
    const Bytes bytes = file->read_all();
    Decoder(document.model).run(json_body(as_text(bytes)));
  }

  void check(Document& document) const override { check_rows(document.model); }
};

}  // namespace
}  // namespace tl::opinfo

namespace tl {

const Format& opinfo_format() {
  static constexpr opinfo::OpInfoFormat format;
  return format;
}

}  // namespace tl
