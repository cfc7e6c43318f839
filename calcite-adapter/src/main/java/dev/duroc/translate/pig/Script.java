package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.Text;
import dev.duroc.translate.pig.expression.Remarks;
import dev.duroc.translate.print.StatementPrinter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The statements of a translation so far, and the comments that wait for the next one. */
final class Script implements Remarks {
  /**
   * A statement and the comments above it.
   *
   * @param heading the comments that open a section, if this is its first statement
   */
  private record Paragraph(
      List<String> heading, List<String> comments, Statement statement, List<Span> sql) {}

  private final Names aliases = new Names();
  private final List<String> title = new ArrayList<>();
  private final Map<String, Paragraph> preamble = new LinkedHashMap<>();
  private final List<Paragraph> body = new ArrayList<>();
  private final Map<Operator, String> loads = new HashMap<>();
  private final Map<String, List<String>> loadComments =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The aliases that must keep their names, since more than one reader may hold them. */
  private final Set<String> shared = new HashSet<>();

  private UserComments userComments = new UserComments(Span.NOWHERE);
  private final Set<Quote> quoted = new HashSet<>();
  private final Set<String> noted = new HashSet<>();
  private final List<String> heading = new ArrayList<>();
  private final List<Quote> quotes = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /**
   * Starts a section. The comments before a script's first query go to its top, unless labelled.
   */
  void begin(@Nullable String label, UserComments comments) {
    userComments = comments;
    quoted.clear();
    noted.clear();
    if (label != null) {
      heading.add("==== " + label + " ====");
    }
    (label == null && body.isEmpty() ? title : heading).addAll(comments.heading());
  }

  /** Adds {@code alias = operator} and gives the alias, which is {@code wish} if that is free. */
  String assign(String wish, Operator operator) {
    String alias = aliases.alias(wish);
    add(new Statement.Assign(Span.NOWHERE, Name.of(alias), operator));
    return alias;
  }

  /** Adds a LOAD, unless the script has it already. */
  String load(String table, Operator load) {
    if (loads.containsKey(load)) {
      quotes.clear();
      notes.clear();
    } else {
      notes.addAll(loadComments.getOrDefault(table, List.of()));
      loads.put(load, assign(table, load));
    }
    String alias = requireNonNull(loads.get(load));
    shared.add(alias);
    return alias;
  }

  void commentOnLoad(String table, String comment) {
    loadComments.computeIfAbsent(table, unused -> new ArrayList<>()).add(comment);
  }

  void add(Statement statement) {
    List<String> comments = new ArrayList<>();
    List<Span> sql = new ArrayList<>();
    for (Quote quote : quotes) {
      quote.spans().forEach(span -> comments.addAll(userComments.about(span)));
      comments.add(quote.text());
      sql.addAll(quote.spans());
    }
    comments.addAll(notes);
    if (!(statement instanceof Statement.Assign)) {
      comments.addAll(userComments.rest());
    } else if (sql.isEmpty() && !body.isEmpty()) {
      sql.addAll(body.get(body.size() - 1).sql());
    }
    body.add(new Paragraph(List.copyOf(heading), comments, statement, sql));
    heading.clear();
    quotes.clear();
    notes.clear();
  }

  /**
   * Ends a section: gives its last relation the name that is wished for, if it is the section's
   * own.
   */
  String conclude(String alias, String wish) {
    Paragraph last = body.get(body.size() - 1);
    String name = alias;
    if (!shared.contains(alias) && last.statement() instanceof Statement.Assign assign) {
      aliases.release(alias);
      name = aliases.alias(wish);
      if (last.comments().isEmpty() && assign.value() instanceof Operator.Foreach) {
        last.comments().add("Keep only the columns that SELECT asks for.");
      }
      body.set(
          body.size() - 1,
          new Paragraph(
              last.heading(),
              last.comments(),
              new Statement.Assign(Span.NOWHERE, Name.of(name), assign.value()),
              last.sql()));
    }
    shared.add(name);
    return name;
  }

  /** A name for use inside a block, where it must not hide a relation. */
  String nestedAlias(String wish) {
    return aliases.alias(wish);
  }

  /** Quotes SQL above the next statement, unless it has been quoted. */
  void quote(Quote quote) {
    if (!quote.text().isEmpty() && quoted.add(quote)) {
      quotes.add(quote);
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
            List.of(),
            List.of(),
            new Statement.DefineFunction(Span.NOWHERE, Name.of(name), function),
            List.of()));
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
            List.of(),
            List.of("SQL's dates have no time zone, so no day is shortened by summer time."),
            set,
            List.of()));
  }

  PigScript print(boolean comments) {
    StringBuilder text = new StringBuilder();
    List<PigScript.Part> parts = new ArrayList<>();
    Consumer<String> comment =
        line -> text.append(comments ? StatementPrinter.comment(line) + "\n" : "");
    title.forEach(comment);
    for (Paragraph paragraph : Iterables.concat(preamble.values(), body)) {
      boolean inBody = parts.size() >= preamble.size();
      boolean opens = !paragraph.heading().isEmpty() || parts.size() == preamble.size();
      boolean standsApart =
          !paragraph.comments().isEmpty() || !(paragraph.statement() instanceof Statement.Assign);
      text.append(inBody && !text.isEmpty() && (opens || (comments && standsApart)) ? "\n" : "");
      paragraph.heading().forEach(comment);
      text.append(comments && !paragraph.heading().isEmpty() ? "\n" : "");
      paragraph.comments().forEach(comment);
      int start = text.length();
      text.append(StatementPrinter.print(paragraph.statement()));
      parts.add(new PigScript.Part(start, text.length(), List.copyOf(paragraph.sql())));
      text.append('\n');
    }
    return new PigScript(text.toString(), parts);
  }
}
