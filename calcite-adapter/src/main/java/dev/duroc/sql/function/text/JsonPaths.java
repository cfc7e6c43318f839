package dev.duroc.sql.function.text;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.duroc.sql.function.base.CompiledPatternCache;
import dev.duroc.sql.function.base.FunctionErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Evaluates Hive's JSON paths: {@code $} followed by steps such as {@code .name}, [0] and [*]. */
final class JsonPaths {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private static final Pattern STEP =
      Pattern.compile("\\G(?:\\.([^.\\[]+)|\\['([^']*)']|\\[(\\d{1,9})]|\\[\\*])");

  private static final CompiledPatternCache<String, List<MatchResult>> PATHS =
      new CompiledPatternCache<>(JsonPaths::steps);

  private JsonPaths() {}

  /**
   * Returns a string match as it is, any other match as JSON, and several matches as an array.
   * Returns null if nothing matches or the JSON is invalid.
   */
  static @Nullable String evaluate(String json, String path) {
    List<MatchResult> steps = PATHS.get(path);
    List<JsonNode> found;
    try {
      found = List.of(JSON.readTree(json));
    } catch (JsonProcessingException e) {
      return null;
    }
    for (MatchResult step : steps) {
      List<JsonNode> next = new ArrayList<>();
      found.forEach(node -> follow(step, node, next));
      found = next;
    }
    found = found.stream().filter(node -> !node.isMissingNode() && !node.isNull()).toList();
    if (found.size() != 1) {
      return found.isEmpty() ? null : JSON.createArrayNode().addAll(found).toString();
    }
    return found.get(0).isTextual() ? found.get(0).textValue() : found.get(0).toString();
  }

  /** Applies one step. A name applied to an array is applied to each of its elements. */
  private static void follow(MatchResult step, JsonNode node, List<JsonNode> found) {
    String name = step.group(1) == null ? step.group(2) : step.group(1);
    if (step.group(3) != null) {
      found.add(node.path(Integer.parseInt(step.group(3))));
    } else if (node.isArray()) {
      node.forEach(element -> found.add(name == null ? element : element.path(name)));
    } else if (name != null) {
      found.add(node.path(name));
    }
  }

  private static List<MatchResult> steps(String path) {
    String rest = path.isEmpty() ? "" : path.substring(1);
    List<MatchResult> steps = STEP.matcher(rest).results().toList();
    int end = steps.isEmpty() ? 0 : steps.get(steps.size() - 1).end();
    if (!path.startsWith("$") || end != rest.length()) {
      throw FunctionErrors.badArgument("`" + path + "` is not a path such as `$.items[0].name`");
    }
    return steps;
  }
}
