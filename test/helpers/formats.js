// Specs in the formats of plugins/formats.

export const FORMAT_FILES = {
  "specs/tasks.md": "# Tasks\n\n- [ ] T001 Build the lockout of SRS_LOGIN_012\n",
  "specs/srs.adoc": `= Signing in

== Rules

=== SRS_LOGIN_011 Greeting

Say hello.

ifdef::never[]
Hidden.
endif::[]

[[SRS_LOGIN_012]]
=== Too many tries

Five wrong tries close the account. The demo key is ACME-1234-5678.

----
== Not a heading
----
`,
  "features/login.feature": `Feature: Signing in

  Scenario: A greeting
    Then I see hello

  @SRS_LOGIN_012 @slow
  Scenario: A sixth try
    Given five wrong tries
    Then I am refused
`,
  "api/pets.yaml": `openapi: 3.1.0
info: { title: Pets, version: "1" }
paths:
  /pets:
    get:
      summary: List the animals
    post:
      summary: Adopt a tortoise
components:
  schemas:
    Pet: { type: object }
`,
  "api/other.yaml": "tortoise: true\n",
};
