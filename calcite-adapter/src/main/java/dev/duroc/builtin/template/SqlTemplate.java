package dev.duroc.builtin.template;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A SQL expression, as a template for each dialect that can express it. In a template, {@code $0}
 * is the first operand and {@code {DOUBLE}} is the dialect's name for that Pig type. Operands are
 * parenthesised where necessary. A template never contains a user's text.
 *
 * @param operands the templates that compute this one's operands from the arguments, or empty if
 *     the arguments are the operands
 */
public record SqlTemplate(Map<TargetDialect, String> templates, List<SqlTemplate> operands) {
  /** The template of an expression that no dialect can express. */
  public static final SqlTemplate NONE = new SqlTemplate(Map.of(), List.of());

  /** Returns a template that is the same in every dialect, unless {@link #in} overrides it. */
  public static SqlTemplate of(String template) {
    return NONE.in(template, TargetDialect.values());
  }

  public SqlTemplate in(String template, TargetDialect... dialects) {
    Map<TargetDialect, String> changed = new HashMap<>(templates);
    for (TargetDialect dialect : dialects) {
      changed.put(dialect, template);
    }
    return new SqlTemplate(changed, operands);
  }

  public SqlTemplate notIn(TargetDialect... dialects) {
    Map<TargetDialect, String> changed = new HashMap<>(templates);
    changed.keySet().removeAll(Arrays.asList(dialects));
    return new SqlTemplate(changed, operands);
  }

  /** Returns this template applied to the results of the {@code inner} templates. */
  public SqlTemplate withOperands(SqlTemplate... inner) {
    return new SqlTemplate(templates, List.of(inner));
  }
}
