package org.hpcsite.yaml;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the static factory, of one parameter, that makes a record from YAML that is not a mapping.
 * A {@link Key} on the method limits the parameter. A later file replaces such a record whole.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Shorthand {}
