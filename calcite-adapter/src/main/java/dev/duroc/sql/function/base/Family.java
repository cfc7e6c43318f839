package dev.duroc.sql.function.base;

import dev.duroc.help.Help;
import dev.duroc.help.Topic;
import java.util.ArrayList;
import java.util.List;

/**
 * The functions that one class declares and runs. Of two signatures that fit a call equally, the
 * first is chosen.
 *
 * <pre>{@code
 * family
 *     .function("LPAD(text, length [, filler])", "The text filled on the left to that length.")
 *     .runs("padStart", List.of(TEXT, BIGINT, TEXT), TEXT)
 *     .optional(1)
 *     .example("LPAD('7', 3, '0')", "007");
 * }</pre>
 */
public final class Family {
  private final Class<?> owner;
  private final Topic topic;
  private final List<Declaration> declarations = new ArrayList<>();

  public Family(Class<?> owner, Topic topic) {
    this.owner = owner;
    this.topic = topic;
  }

  /** Declares a function, with the words of its {@link Help}. */
  public Declaration function(String call, String meaning) {
    Help help = Help.help(call, meaning, "", Help.VARIES);
    return add(new Declaration(owner, help.name(), help));
  }

  /** Gives signatures to an operator, or more to a function that another family declares. */
  public Declaration overloads(String name) {
    return add(new Declaration(owner, name, null));
  }

  public Topic topic() {
    return topic;
  }

  public List<Declaration> declarations() {
    return declarations;
  }

  private Declaration add(Declaration declaration) {
    declarations.add(declaration);
    return declaration;
  }
}
