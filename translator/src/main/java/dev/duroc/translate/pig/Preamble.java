package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;

import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The DEFINEs, settings and commands at the top of a translated script, each of them once. */
final class Preamble {
  private final PigNameAllocator functionNames = new PigNameAllocator();
  private final Map<FunctionSpec, String> functions = new HashMap<>();
  private final Map<String, Paragraph> paragraphs = new LinkedHashMap<>();

  /** Adds a DEFINE, and returns the function's unique name. */
  String define(String preferredName, FunctionSpec function, String... comments) {
    String name = functions.computeIfAbsent(function, unused -> functionNames.field(preferredName));
    add(name, new Statement.DefineFunction(Span.NOWHERE, Name.of(name), function), comments);
    return name;
  }

  void set(String key, String value, String reason) {
    add(key, command("set", key, value), reason);
  }

  void shell(String reason, String command) {
    add(command, command("sh", command), reason);
  }

  List<Paragraph> paragraphs() {
    return List.copyOf(paragraphs.values());
  }

  private void add(String key, Statement statement, String... comments) {
    paragraphs.putIfAbsent(key, new Paragraph(List.of(), List.of(comments), statement, List.of()));
  }

  private static Statement command(String name, String... arguments) {
    return new Statement.Command(
        Span.NOWHERE,
        Name.of(name),
        Stream.of(arguments).map(StringLiteral::of).collect(toImmutableList()));
  }
}
