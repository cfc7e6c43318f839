package dev.duroc.explain;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.xml.XmlEscapers;
import dev.duroc.explain.Explanation.Algebra;
import dev.duroc.explain.Explanation.Line;
import dev.duroc.explain.Explanation.Stage;
import dev.duroc.sqlparser.tree.PlanFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Formats an {@link Explanation} as text, DOT, JSON or XML. */
public final class ExplainFormatter {
  private static final String ABSORBED = "(merged into a later step, so no bag is built)";

  private ExplainFormatter() {}

  public static List<String> lines(Explanation plan, PlanFormat format) {
    return switch (format) {
      case TEXT -> text(plan);
      case DOT -> dot(plan);
      case JSON -> json(plan).toPrettyString().lines().toList();
      case XML -> xml("plan", json(plan), "");
    };
  }

  private static List<String> text(Explanation plan) {
    List<String> lines = new ArrayList<>(List.of("Algebra"));
    for (Algebra step : plan.algebra()) {
      lines.add("  " + oneLine(step.source().text()));
      operations(step).forEach(operation -> lines.add("      " + operation));
    }
    for (int i = 0; i < plan.stages().size(); i++) {
      lines.add(title(plan, i));
      rows(plan, i).forEach(row -> lines.add("  " + row));
    }
    return lines;
  }

  private static List<String> dot(Explanation plan) {
    List<String> lines = new ArrayList<>();
    lines.add("digraph plan {");
    lines.add("  node [shape=box, fontname=monospace];");
    for (int i = 0; i < plan.algebra().size(); i++) {
      Algebra step = plan.algebra().get(i);
      if (!step.absorbed()) {
        lines.addAll(box("step", i, step.source().name(), operations(step), step.inputs()));
      }
    }
    for (int i = 0; i < plan.stages().size(); i++) {
      lines.addAll(
          box("stage", i + 1, title(plan, i), rows(plan, i), plan.stages().get(i).after()));
    }
    lines.add("}");
    return lines;
  }

  private static List<String> box(
      String kind, int number, String title, List<String> body, List<Integer> inputs) {
    StringBuilder label = new StringBuilder();
    for (String line : Iterables.concat(List.of(oneLine(title)), body)) {
      label
          .append(line.replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;"))
          .append("\\l");
    }
    List<String> lines =
        new ArrayList<>(List.of("  " + kind + number + " [label=\"" + label + "\"];"));
    inputs.forEach(input -> lines.add("  " + kind + input + " -> " + kind + number + ";"));
    return lines;
  }

  private static ObjectNode json(Explanation plan) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    ArrayNode steps = root.putArray("algebra");
    for (Algebra step : plan.algebra()) {
      ObjectNode object =
          steps.addObject().put("step", step.source().name()).put("text", step.source().text());
      step.inputs().forEach(object.putArray("inputs")::add);
      step.operations().forEach(object.putArray("operations")::add);
    }
    ArrayNode stages = root.putArray("stages");
    for (Stage stage : plan.stages()) {
      ObjectNode object = stages.addObject().put("stage", stages.size());
      stage.after().forEach(object.putArray("after")::add);
      ArrayNode operations = object.putArray("operations");
      for (Line line : stage.lines()) {
        ObjectNode operation =
            operations.addObject().put("step", line.step()).put("operation", line.operation());
        if (plan.measured()) {
          operation.put("rows", line.rows());
        }
      }
      object.put("into", stage.into());
      if (plan.measured()) {
        object
            .put("runs", stage.runs())
            .put("milliseconds", stage.time().toMillis())
            .put("spilledBytes", stage.spilledBytes());
      }
    }
    return root;
  }

  /**
   * Writes the JSON tree as XML. Each member of an array becomes an element with the array's name.
   */
  private static List<String> xml(String name, JsonNode node, String indent) {
    List<String> lines = new ArrayList<>();
    if (node.isArray()) {
      node.forEach(member -> lines.addAll(xml(name, member, indent)));
    } else if (node.isObject()) {
      lines.add(indent + "<" + name + ">");
      node.properties().forEach(it -> lines.addAll(xml(it.getKey(), it.getValue(), indent + "  ")));
      lines.add(indent + "</" + name + ">");
    } else {
      String text = XmlEscapers.xmlContentEscaper().escape(oneLine(node.asText()));
      lines.add(indent + "<" + name + ">" + text + "</" + name + ">");
    }
    return lines;
  }

  private static List<String> operations(Algebra step) {
    return step.absorbed()
        ? List.of(ABSORBED)
        : Lists.transform(step.operations(), ExplainFormatter::oneLine);
  }

  private static String title(Explanation plan, int index) {
    Stage stage = plan.stages().get(index);
    String title =
        "Stage "
            + (index + 1)
            + (stage.after().isEmpty() ? "" : ", after " + Joiner.on(", ").join(stage.after()));
    if (!plan.measured()) {
      return title;
    }
    return String.format(
        Locale.ROOT,
        "%s: %,d ms%s, %,d bytes spilled",
        title,
        stage.time().toMillis(),
        stage.runs() == 1 ? "" : " in " + stage.runs() + " iterations",
        stage.spilledBytes());
  }

  /** The lines of a stage, in columns aligned with those of the other stages. */
  private static List<String> rows(Explanation plan, int index) {
    List<Line> all = plan.stages().stream().flatMap(stage -> stage.lines().stream()).toList();
    int names = all.stream().mapToInt(line -> line.step().length()).max().orElse(0);
    int counts = all.stream().mapToInt(line -> count(plan, line).length()).max().orElse(0);
    Stage stage = plan.stages().get(index);
    List<String> rows = new ArrayList<>();
    for (Line line : stage.lines()) {
      rows.add(
          Strings.padEnd(oneLine(line.step()), names + 2, ' ')
              + Strings.padStart(count(plan, line), counts, ' ')
              + oneLine(line.operation()));
    }
    rows.add(" ".repeat(names + 2 + counts) + "into " + stage.into());
    return rows;
  }

  private static String count(Explanation plan, Line line) {
    return plan.measured()
        ? String.format(Locale.ROOT, line.rows() == 1 ? "%,d row   " : "%,d rows  ", line.rows())
        : "";
  }

  private static String oneLine(String text) {
    return CharMatcher.whitespace().or(CharMatcher.javaIsoControl()).trimAndCollapseFrom(text, ' ');
  }
}
