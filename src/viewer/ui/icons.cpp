#include "viewer/ui/icons.h"

#include <imgui_internal.h>

#include <cmath>
#include <initializer_list>
#include <numbers>

#include "viewer/ui/theme.h"

namespace tl::ui {
namespace {

constexpr float turn = 2 * std::numbers::pi_v<float>;

// Draws on a grid of 24 by 24.
class Pen {
 public:
  Pen(ImVec2 center, float size, Color color)
      : list_(*ImGui::GetWindowDrawList()),
        origin_(center - ImVec2(size, size) / 2),
        scale_(size / 24),
        color_(packed(color)) {}

  const Pen& line(std::initializer_list<ImVec2> points) const {
    for (const ImVec2 point : points) list_.PathLineTo(at(point));
    stroke(ImDrawFlags_None);
    return dot(*points.begin(), width / 2).dot(*(points.end() - 1), width / 2);
  }
  const Pen& loop(std::initializer_list<ImVec2> points) const {
    for (const ImVec2 point : points) list_.PathLineTo(at(point));
    return stroke(ImDrawFlags_Closed);
  }
  const Pen& box(ImVec2 from, ImVec2 to) const {
    list_.PathRect(at(from), at(to), 2 * scale_);
    return stroke(ImDrawFlags_Closed);
  }
  // Angles are in turns, clockwise from the right.
  const Pen& arc(ImVec2 center, float radius, float from, float to) const {
    list_.PathArcTo(at(center), radius * scale_, from * turn, to * turn, 24);
    return stroke(ImDrawFlags_None);
  }
  const Pen& circle(ImVec2 center, float radius) const { return arc(center, radius, 0, 1.02F); }
  const Pen& dot(ImVec2 center, float radius = 1.2F) const {
    list_.AddCircleFilled(at(center), radius * scale_, color_, 12);
    return *this;
  }

 private:
  static constexpr float width = 1.9F;

  ImVec2 at(ImVec2 point) const { return origin_ + point * scale_; }
  const Pen& stroke(ImDrawFlags flags) const {
    list_.PathStroke(color_, flags, width * scale_);
    return *this;
  }

  ImDrawList& list_;
  ImVec2 origin_;
  float scale_;
  ImU32 color_;
};

void draw_sun(const Pen& pen) {
  pen.circle({12, 12}, 4);
  for (int ray = 0; ray < 8; ++ray) {
    const float angle = static_cast<float>(ray) * turn / 8;
    const ImVec2 direction(std::cos(angle), std::sin(angle));
    pen.line({ImVec2(12, 12) + direction * 8, ImVec2(12, 12) + direction * 9.8F});
  }
}

void draw_logo(const Pen& pen) {
  pen.circle({10.5, 10.5}, 8.5).line({{16.8, 16.8}, {22, 22}});
  for (const ImVec2 cell : {ImVec2(8, 8), ImVec2(13, 8), ImVec2(8, 13), ImVec2(13, 13)}) pen.dot(cell, 1.65F);
}

}  // namespace

void draw_icon(Icon icon, ImVec2 center, Color color, float size) {
  const Pen pen(center, size, color);
  switch (icon) {
    case Icon::none: break;
    case Icon::back: pen.line({{19, 12}, {5, 12}}).line({{11, 6}, {5, 12}, {11, 18}}); break;
    case Icon::book:
      pen.loop({{12, 7}, {8, 5}, {3, 5}, {3, 18}, {8, 18}, {12, 20}, {16, 18}, {21, 18}, {21, 5}, {16, 5}});
      pen.line({{12, 7}, {12, 19}});
      break;
    case Icon::chart: pen.line({{6, 20}, {6, 13}}).line({{12, 20}, {12, 4}}).line({{18, 20}, {18, 9}}); break;
    case Icon::check: pen.line({{5, 12.5}, {10, 17.5}, {19, 7}}); break;
    case Icon::chevron_down: pen.line({{6, 9}, {12, 15}, {18, 9}}); break;
    case Icon::chevron_right: pen.line({{9, 6}, {15, 12}, {9, 18}}); break;
    case Icon::chevron_up: pen.line({{6, 15}, {12, 9}, {18, 15}}); break;
    case Icon::close: pen.line({{6, 6}, {18, 18}}).line({{18, 6}, {6, 18}}); break;
    case Icon::compare:
      pen.box({3, 5}, {21, 19}).line({{12, 2.5}, {12, 21.5}}).dot({7.5, 12}, 1.5F).dot({16.5, 9.5}).dot({16.5, 14.5});
      break;
    case Icon::copy: pen.box({9, 9}, {20, 20}).line({{4, 15}, {4, 5}, {5, 4}, {15, 4}}); break;
    case Icon::download:
      pen.line({{12, 4}, {12, 15}}).line({{7.5, 11}, {12, 15.5}, {16.5, 11}});
      pen.line({{4, 16}, {4, 19}, {5, 20}, {19, 20}, {20, 19}, {20, 16}});
      break;
    case Icon::fit:
      pen.line({{4, 9}, {4, 4}, {9, 4}}).line({{15, 4}, {20, 4}, {20, 9}});
      pen.line({{20, 15}, {20, 20}, {15, 20}}).line({{9, 20}, {4, 20}, {4, 15}});
      break;
    case Icon::focus: pen.circle({12, 12}, 8.5).circle({12, 12}, 3); break;
    case Icon::fold:
      pen.line({{4, 12}, {20, 12}}).line({{8, 3.5}, {12, 7.5}, {16, 3.5}}).line({{8, 20.5}, {12, 16.5}, {16, 20.5}});
      break;
    case Icon::folder:
      pen.loop({{3, 6}, {4, 5}, {9, 5}, {11.5, 8}, {20, 8}, {21, 9}, {21, 18}, {20, 19}, {4, 19}, {3, 18}});
      break;
    case Icon::grid:
      pen.box({4, 4}, {10, 10}).box({14, 4}, {20, 10}).box({4, 14}, {10, 20}).box({14, 14}, {20, 20});
      break;
    case Icon::help:
      pen.circle({12, 12}, 9.5).arc({12, 9.8}, 2.8, 0.52, 1.2).line({{12.7, 12.5}, {12, 13.5}}).dot({12, 16.8});
      break;
    case Icon::info: pen.circle({12, 12}, 9).line({{12, 11.5}, {12, 16.5}}).dot({12, 7.9}); break;
    case Icon::layers: pen.loop({{12, 4}, {21, 9}, {12, 14}, {3, 9}}).line({{3, 15}, {12, 20}, {21, 15}}); break;
    case Icon::left_right: pen.box({2, 6}, {8, 18}).box({16, 6}, {22, 18}).line({{8, 12}, {16, 12}}); break;
    case Icon::logo: draw_logo(pen); break;
    case Icon::map: pen.box({3, 5}, {21, 19}).loop({{12, 11}, {17.5, 11}, {17.5, 15.5}, {12, 15.5}}); break;
    case Icon::minus: pen.line({{5, 12}, {19, 12}}); break;
    case Icon::moon: pen.arc({12, 12}, 8.5, 0.01, 0.74).arc({17, 7}, 6.4, 0.155, 0.595); break;
    case Icon::partitions:
      pen.box({3, 3}, {13, 10}).box({11, 14}, {21, 21}).line({{7, 10}, {7, 17.5}, {11, 17.5}});
      break;
    case Icon::play: pen.loop({{7, 5}, {8, 4.5}, {19.5, 11.5}, {19.5, 12.5}, {8, 19.5}, {7, 19}}); break;
    case Icon::plus: pen.line({{5, 12}, {19, 12}}).line({{12, 5}, {12, 19}}); break;
    case Icon::search: pen.circle({10.5, 10.5}, 6.5).line({{15.5, 15.5}, {20.5, 20.5}}); break;
    case Icon::shield:
      pen.loop({{12, 3}, {20, 6}, {20, 13}, {17.5, 18}, {12, 21.5}, {6.5, 18}, {4, 13}, {4, 6}});
      pen.line({{8.5, 12}, {11, 14.5}, {15.5, 9.5}});
      break;
    case Icon::sun: draw_sun(pen); break;
    case Icon::swap:
      pen.line({{4, 8}, {20, 8}}).line({{16, 4}, {20, 8}, {16, 12}});
      pen.line({{20, 16}, {4, 16}}).line({{8, 12}, {4, 16}, {8, 20}});
      break;
    case Icon::table: pen.box({3, 4}, {21, 20}).line({{3, 10}, {21, 10}}).line({{10, 10}, {10, 20}}); break;
    case Icon::top_down: pen.box({6, 2}, {18, 8}).box({6, 16}, {18, 22}).line({{12, 8}, {12, 16}}); break;
    case Icon::warning:
      pen.loop({{11.3, 3.8}, {12.7, 3.8}, {21.7, 19}, {21, 20}, {3, 20}, {2.3, 19}});
      pen.line({{12, 9.5}, {12, 13.3}}).dot({12, 16.6});
      break;
  }
}

}  // namespace tl::ui
