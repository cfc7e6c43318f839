package dev.duroc.play;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Source;
import dev.duroc.session.result.CellText;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.session.result.RowsResult;
import dev.duroc.session.result.TextResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A JSON response to the page. It always includes a list of problems. */
final class JsonResponse {
  private static final int MAX_ROWS = 500;
  private static final int MAX_TEXT_BYTES = 100_000;
  private static final int MAX_CELL_LENGTH = 2_000;

  private final Source source;
  private final ObjectNode json = JsonNodeFactory.instance.objectNode();
  private final ArrayNode problems = json.putArray("problems");
  private final Set<String> reported = new HashSet<>();

  /**
   * A problem located in {@code source} is reported with its offsets, so that the page can
   * underline it.
   */
  JsonResponse(Source source) {
    this.source = source;
  }

  ObjectNode json() {
    return json;
  }

  synchronized void report(Diagnostic problem) {
    if (reported.add(problem.render())) {
      ObjectNode entry =
          problems
              .addObject()
              .put("severity", problem.isWarning() ? "warning" : "error")
              .put("text", problem.render());
      if (problem.span().source().equals(source)) {
        entry.put("from", problem.span().start()).put("to", problem.span().end());
      }
    }
  }

  void add(Result result) throws IOException {
    if (result instanceof TextResult text) {
      String content = new String(text.content().readNBytes(MAX_TEXT_BYTES), UTF_8);
      add("", List.of(text.title()), List.of(Collections.singletonList(content.stripTrailing())));
    } else if (result instanceof RowsResult table && table.parts().isEmpty()) {
      add(Optional.empty(), table);
    } else {
      ((RowsResult) result).parts().forEach(this::add);
    }
  }

  void add(RowsResult.Part part) {
    add(Optional.of(Ascii.truncate(part.caption().replaceAll("\\s+", " "), 70, "…")), part.rows());
  }

  private void add(Optional<String> name, RowsResult table) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    Object[] row = table.next();
    for (; row != null && rows.size() < MAX_ROWS; row = table.next()) {
      List<@Nullable String> cells = CellText.of(table, row);
      cells.replaceAll(cell -> cell == null ? null : Ascii.truncate(cell, MAX_CELL_LENGTH, "…"));
      rows.add(cells);
    }
    String count =
        (row == null ? "" : "the first ") + rows.size() + (rows.size() == 1 ? " row" : " rows");
    add(name.orElse(count), Lists.transform(table.columns(), ResultColumn::name), rows);
  }

  void add(String name, List<String> columns, List<List<@Nullable String>> rows) {
    ObjectNode table = json.withArrayProperty("tables").addObject().put("name", name);
    columns.forEach(table.putArray("columns")::add);
    ArrayNode all = table.putArray("rows");
    rows.forEach(row -> row.forEach(all.addArray()::add));
  }
}
