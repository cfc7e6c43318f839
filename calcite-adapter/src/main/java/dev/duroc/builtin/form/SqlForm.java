package dev.duroc.builtin.form;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An expression of SQL in each dialect that has one. In a template, {@code $0} is the first operand
 * and {@code {DOUBLE}} the dialect's name for that type of Pig's. Operands get parentheses where
 * they need them. A template never holds a user's text.
 *
 * @param operands the forms that make this one's operands of the arguments, or none if the
 *     arguments are its operands
 */
public record SqlForm(Map<Dialect, String> templates, List<SqlForm> operands) {
  /** What no dialect can say. */
  public static final SqlForm NONE = new SqlForm(Map.of(), List.of());

  /** A form that is the same in every dialect, until {@link #in} says otherwise. */
  public static SqlForm of(String template) {
    return NONE.in(template, Dialect.values());
  }

  public SqlForm in(String template, Dialect... dialects) {
    Map<Dialect, String> changed = new HashMap<>(templates);
    for (Dialect dialect : dialects) {
      changed.put(dialect, template);
    }
    return new SqlForm(changed, operands);
  }

  public SqlForm notIn(Dialect... dialects) {
    Map<Dialect, String> changed = new HashMap<>(templates);
    changed.keySet().removeAll(Arrays.asList(dialects));
    return new SqlForm(changed, operands);
  }

  /** This form, of what some others make of the arguments. */
  public SqlForm over(SqlForm... inner) {
    return new SqlForm(templates, List.of(inner));
  }
}
