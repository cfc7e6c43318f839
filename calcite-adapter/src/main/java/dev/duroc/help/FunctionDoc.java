package dev.duroc.help;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.Immutable;
import java.util.List;
import java.util.stream.Stream;

/**
 * How to call a function of either language, and what it gives.
 *
 * @param call its name, and then any arguments by name: {@code LPAD(text, length [, filler])}
 * @param example an expression that calls it, which a test runs
 * @param result what the example gives, with commas between rows, or {@link #VARIES}
 */
@Immutable
public record FunctionDoc(
    String call, String meaning, String example, String result, ImmutableList<String> synonyms) {
  /** The result of an example that depends on the time, the zone or chance. */
  public static final String VARIES = "";

  public static FunctionDoc help(String call, String meaning, String example, String result) {
    return new FunctionDoc(call, meaning, example, result, ImmutableList.of());
  }

  public FunctionDoc withExample(String expression, String gives) {
    return new FunctionDoc(call, meaning, expression, gives, synonyms);
  }

  public FunctionDoc orCalled(String... names) {
    return new FunctionDoc(call, meaning, example, result, ImmutableList.copyOf(names));
  }

  public String name() {
    int open = call.indexOf('(');
    return open < 0 ? call : call.substring(0, open);
  }

  /** The name, and then its synonyms. */
  public List<String> names() {
    return Stream.concat(Stream.of(name()), synonyms.stream()).toList();
  }

  /** What follows the name in a call, which is nothing for the likes of CURRENT_DATE. */
  public String parameters() {
    return call.substring(name().length());
  }
}
