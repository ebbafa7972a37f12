// The viewer as the page sees it: messages in, messages out, and a frame when it asks for one.
#pragma once

#include <functional>
#include <span>

#include "viewer/shell/shell.h"
#include "viewer/ui/context.h"
#include "viewer/window.h"
#include "viewer/workspace.h"

namespace tl {

class Viewer {
 public:
  Viewer(std::span<Bytes> font_files, ui::GlyphPainter painter, std::function<void(const Message&)> post);

  void receive(Message& message);
  // Returns whether another should follow.
  bool draw_frame();
  // Whether a worker still owes it an answer.
  bool is_waiting() const { return shell_.is_waiting(); }

 private:
  void configure(const Message& message);
  void open(const Message& message);
  void navigate(const Message& message);
  void report_view();

  Window window_;
  ui::Context context_;
  Workspace workspace_;
  Shell shell_;
  int frames_to_settle_ = 0;
  bool was_moving_ = false;
  bool is_newly_opened_ = false;
  std::uint32_t reported_details_ = 0;
};

}  // namespace tl
