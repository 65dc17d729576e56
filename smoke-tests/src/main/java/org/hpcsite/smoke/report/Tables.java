package org.hpcsite.smoke.report;

import static org.hpcsite.smoke.markup.Markup.element;

import java.util.List;
import java.util.Map;
import org.hpcsite.smoke.markup.Markup;

/** The page's tables, each of which scrolls by itself on a narrow screen. */
final class Tables {
  private Tables() {}

  static Markup of(List<?> headings, List<Markup> rows) {
    Markup head =
        element(
            "thead",
            element(
                "tr", headings.stream().map(h -> element("th", h).with("scope", "col")).toList()));
    return element("div", element("table", head, element("tbody", rows))).with("class", "scroll");
  }

  static Markup row(List<?> cells) {
    return element("tr", cells.stream().map(cell -> element("td", cell)).toList());
  }

  /** Lists names beside their values. */
  static Markup pairs(Map<String, String> pairs) {
    return element(
        "dl",
        pairs.entrySet().stream()
            .map(p -> List.of(element("dt", p.getKey()), element("dd", p.getValue())))
            .toList());
  }
}
