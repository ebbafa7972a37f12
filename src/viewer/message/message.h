// What the viewer, the page and the workers say to each other. web/message.ts is the other side.
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "core/attribute.h"
#include "core/tensor.h"

namespace tl {

// Named fields that travel as a JSON object. A field that is absent reads as empty, 0 or false.
struct Fields {
  Attributes fields;

  bool operator==(const Fields&) const = default;

  template <class Self, class T>
  Self&& set(this Self&& self, std::string_view name, const T& value) {
    if constexpr (std::same_as<T, bool>) {
      self.put(name, Literal::of_boolean(value));
    } else if constexpr (std::is_arithmetic_v<T>) {
      self.put(name, Literal::of_float64(static_cast<double>(value)));
    } else {
      self.put(name, value);
    }
    return std::forward<Self>(self);
  }
  // Appends to the list of that name.
  void add(std::string_view name, Fields item);
  void add(std::string_view name, Literal item);

  bool has(std::string_view name) const { return find_attribute(fields, name) != nullptr; }
  std::string_view text(std::string_view name) const;
  bool flag(std::string_view name) const { return integer(name) != 0; }
  double number(std::string_view name) const;
  std::int64_t integer(std::string_view name) const;
  std::uint32_t index(std::string_view name) const { return static_cast<std::uint32_t>(integer(name)); }
  std::vector<std::int64_t> integers(std::string_view name) const;
  std::vector<Fields> records(std::string_view name) const;

  void put(std::string_view name, Literal value);
  void put(std::string_view name, std::string_view value) { put(name, Literal::of_string(value)); }
};

struct Message : Fields {
  std::vector<Bytes> buffers;  // They cross to and from workers without a copy.

  Message() = default;
  explicit Message(std::string_view type) { put("type", type); }

  std::string_view type() const { return text("type"); }
  // Of a reply: the fields `kind` and `message` then say why.
  bool failed() const { return type() == "failure"; }

  void add_tensor(std::string_view name, const Tensor& tensor);
  // Moves them out of their buffers.
  std::vector<NamedTensor> take_tensors();
};

Bytes bytes_of(std::string_view text);

}  // namespace tl
