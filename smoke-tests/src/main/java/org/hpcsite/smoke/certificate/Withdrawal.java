package org.hpcsite.smoke.certificate;

/**
 * A release manager's decision that a tree must not be used. It outlasts any later certification.
 *
 * @param when in ISO 8601
 */
public record Withdrawal(String reason, String user, String when) {}
