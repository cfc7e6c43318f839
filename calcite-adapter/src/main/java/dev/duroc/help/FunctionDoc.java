package dev.duroc.help;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.Immutable;
import java.util.List;
import java.util.stream.Stream;

/**
 * The help for a Pig or SQL function: how to call it, and what it returns.
 *
 * @param call its name, followed by any named arguments: {@code LPAD(text, length [, filler])}
 * @param example an expression that calls it, which a test runs
 * @param result the example's result, with rows separated by commas, or {@link #VARIES}
 */
@Immutable
public record FunctionDoc(
    String call,
    String description,
    String example,
    String result,
    ImmutableList<String> synonyms) {
  /** The result of an example that depends on the time, the time zone or random numbers. */
  public static final String VARIES = "";

  public static FunctionDoc help(String call, String description, String example, String result) {
    return new FunctionDoc(call, description, example, result, ImmutableList.of());
  }

  public FunctionDoc withExample(String expression, String expected) {
    return new FunctionDoc(call, description, expression, expected, synonyms);
  }

  public FunctionDoc withSynonyms(String... names) {
    return new FunctionDoc(call, description, example, result, ImmutableList.copyOf(names));
  }

  public String name() {
    int open = call.indexOf('(');
    return open < 0 ? call : call.substring(0, open);
  }

  /** The name, followed by its synonyms. */
  public List<String> names() {
    return Stream.concat(Stream.of(name()), synonyms.stream()).toList();
  }

  /**
   * The text that follows the name in a call, which is empty for functions such as CURRENT_DATE.
   */
  public String parameters() {
    return call.substring(name().length());
  }
}
