// ImGui sets one glyph for each character, from left to right. That garbles scripts whose letters join, stack or run
// from the right; so each run of them becomes one private-use character, which the browser paints as a whole.
#pragma once

#include <imgui.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tl::ui {

class TextRuns {
 public:
  static constexpr ImWchar first_stand_in = 0xE000;
  static constexpr ImWchar last_stand_in = 0xF8FF;

  // One line of text, with its runs replaced. Once the stand-ins are used up, new runs stay as they are.
  std::string replaced(std::string_view line);
  // The run that the character stands for, or else the character itself.
  std::string text_of(ImWchar character) const;

 private:
  std::string stand_in_for(std::string_view run);

  std::map<std::string, ImWchar, std::less<>> stand_ins_;
  std::vector<std::string_view> runs_;  // The keys of `stand_ins_`, by stand-in.
};

}  // namespace tl::ui
