package dev.duroc.translate.pig;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.Text;
import dev.duroc.sqltext.Tokens;
import dev.duroc.translate.pig.expression.Remarks;
import dev.duroc.translate.print.StatementPrinter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements of a translation so far, and the comments that wait for the next one. */
final class Script implements Remarks {
  private static final String RESULT = "result";

  /** A statement and the comments above it. */
  private record Paragraph(List<String> comments, Statement statement) {
    String print() {
      return Stream.concat(
              comments.stream().map(StatementPrinter::comment),
              Stream.of(StatementPrinter.print(statement)))
          .collect(joining("\n"));
    }
  }

  private final UserComments userComments;
  private final List<String> heading;
  private final Names aliases = new Names();
  private final Map<String, Paragraph> preamble = new LinkedHashMap<>();
  private final List<Paragraph> body = new ArrayList<>();
  private final Set<Span> quoted = new HashSet<>(Set.of(Span.NOWHERE));
  private final Set<String> noted = new HashSet<>();
  private final List<String> quotes = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  Script(UserComments userComments) {
    this.userComments = userComments;
    this.heading = userComments.heading();
    aliases.alias(RESULT);
  }

  /** Adds {@code alias = operator} and gives the alias, which is {@code wish} if that is free. */
  String assign(String wish, Operator operator) {
    String alias = aliases.alias(wish);
    body.add(paragraph(new Statement.Assign(Span.NOWHERE, Name.of(alias), operator)));
    return alias;
  }

  /** A name for use inside a block, where it must not hide a relation. */
  String nestedAlias(String wish) {
    return aliases.alias(wish);
  }

  /** Quotes a clause above the next statement, unless it has been quoted. */
  void quote(Span clause) {
    if (quoted.add(clause)) {
      quotes.addAll(userComments.about(clause));
      quotes.add(oneLine(clause));
    }
  }

  /** Says what the next statement is for, even if an earlier one was for the same. */
  void explain(String purpose) {
    notes.add(purpose);
  }

  @Override
  public void note(String difference) {
    if (noted.add(difference)) {
      notes.add(difference);
    }
  }

  @Override
  public void define(String name, FunctionSpec function) {
    preamble.put(
        name,
        new Paragraph(
            List.of(), new Statement.DefineFunction(Span.NOWHERE, Name.of(name), function)));
  }

  @Override
  public void ignoreTimeZone() {
    String key = "pig.datetime.default.tz";
    Statement set =
        new Statement.Command(
            Span.NOWHERE, Name.of("set"), ImmutableList.of(Text.of(key), Text.of("+00:00")));
    preamble.put(
        key,
        new Paragraph(
            List.of("SQL's dates have no time zone, so no day is shortened by summer time."), set));
  }

  /** The whole text. The last relation is renamed {@code result}, unless it is a table. */
  String finish(String alias, @Nullable String store) {
    Name result = Name.of(alias);
    Paragraph last = body.get(body.size() - 1);
    if (last.statement() instanceof Statement.Assign assign
        && !(assign.value() instanceof Operator.Load)) {
      result = Name.of(RESULT);
      List<String> comments = new ArrayList<>(last.comments());
      if (comments.isEmpty() && assign.value() instanceof Operator.Foreach) {
        comments.add("Keep only the columns that SELECT asks for.");
      }
      body.set(
          body.size() - 1,
          new Paragraph(comments, new Statement.Assign(Span.NOWHERE, result, assign.value())));
    }
    quotes.addAll(userComments.rest());
    body.add(
        paragraph(
            store == null
                ? new Statement.Dump(Span.NOWHERE, result)
                : new Statement.Store(Span.NOWHERE, result, Text.of(store), null)));
    StringBuilder text = new StringBuilder();
    heading.forEach(line -> text.append(StatementPrinter.comment(line)).append('\n'));
    preamble.values().forEach(paragraph -> text.append(paragraph.print()).append('\n'));
    for (Paragraph paragraph : body) {
      boolean continues =
          paragraph.comments().isEmpty() && paragraph.statement() instanceof Statement.Assign;
      text.append(text.isEmpty() || continues ? "" : "\n").append(paragraph.print()).append('\n');
    }
    return text.toString();
  }

  private Paragraph paragraph(Statement statement) {
    List<String> comments = Stream.concat(quotes.stream(), notes.stream()).toList();
    quotes.clear();
    notes.clear();
    return new Paragraph(comments, statement);
  }

  private static String oneLine(Span clause) {
    StringBuilder line = new StringBuilder();
    for (Tokens tokens = new Tokens(clause); !tokens.atEnd(); ) {
      boolean gap = !line.isEmpty() && tokens.peek(-1).span().end() < tokens.peek().span().start();
      line.append(gap ? " " : "").append(tokens.next().text());
    }
    return line.toString();
  }
}
