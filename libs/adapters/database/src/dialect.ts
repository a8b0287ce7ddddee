import type { DataSourceOptions, QueryRunner } from 'typeorm';
import type { Routine } from './routine';

export const SCHEMA = 'mailroom';

/** It holds no grant, and only marks who may cross workspaces. */
export const BACKGROUND_ROLE = 'mailroom_background';

/** Runs one statement, and returns its rows. */
export type Query = <Row = unknown>(sql: string, parameters?: unknown[]) => Promise<Row[]>;

export interface ConnectionLimits {
  poolSize: number;
  /** How long to wait for an answer. Unset for the operator's tools, as a migration may be slow. */
  timeoutMs?: number;
}

/** What a login can really do, by whatever path of roles and grants. */
export interface Authority {
  login: string;
  roles: string[];
  /** Rights that no app may have, each worded to follow "the login", as in "is a superuser". */
  powers: string[];
  rights: Right[];
}

export interface Right {
  object: string;
  /** In lower case: `execute`, `select`, `update` and so on. */
  action: string;
  type: 'routine' | 'view' | 'table';
  /** Granted to the login itself, or to everyone, rather than through a role. */
  outsideRoles: boolean;
}

export interface Login {
  name: string;
  password: string;
  roles: string[];
}

/** A Microsoft Entra identity as a login. Its ids are GUIDs in lower case. */
export interface IdentityLogin extends Omit<Login, 'password'> {
  clientId: string;
  tenantId: string;
  /** The app's logins so far. An identity that is any other user is refused. */
  replaces: string[];
}

/** An object and the only roles that may use it. */
export interface DeclaredGrant {
  object: string;
  roles: string[];
}

export interface Administration {
  ensureRole(query: Query, role: string): Promise<void>;
  /** Creates or corrects the login, so that it has this password and exactly these roles. */
  ensureLogin(query: Query, login: Login): Promise<void>;
  /** The same for an identity, where the server takes one. It is listed and dropped by its `name`. */
  ensureIdentity?(query: Query, login: IdentityLogin): Promise<void>;
  dropLogin(query: Query, name: string): Promise<void>;
  /** Leaves a role that has members: on PostgreSQL, other installations share it. */
  dropUnusedRole(query: Query, role: string): Promise<void>;
  listLogins(query: Query): Promise<string[]>;
  /** Leaves the schema's tables with no grants, and each declared object with exactly its own. */
  resetGrants(query: Query, grants: DeclaredGrant[]): Promise<void>;
}

/** The roles that installations on one server share, and this installation's own logins. */
export interface Principals {
  roles: string[];
  logins: string[];
}

/** The owner's right to grant, alter and drop principals. Those that do not exist are passed over. */
export interface RoleControl {
  /** Makes it outlast an upgrade of the server, and lets a second installation share the roles. */
  keep(query: Query, principals: Principals): Promise<void>;
  /** Refuses an owner who lacks it, with the statements that give it. */
  require(query: Query, principals: Principals): Promise<void>;
}

export interface Migrating {
  /** Waits for every other migration or provisioning, until the transaction ends. */
  lock(query: Query): Promise<void>;
  /** Refuses an unsuitable owner, and creates the schema and its ledger if they are missing. */
  prepare(query: Query): Promise<void>;
  run(query: Query, script: string): Promise<void>;
  /** Drops these routines and views, and takes them out of the ledger. */
  drop(query: Query, names: string[]): Promise<void>;
  record(query: Query, row: [type: string, name: string, sum: string, to: string]): Promise<void>;
}

/** A restore, or a hand, can take away what lies outside the tables, and no version runs twice. */
export interface Recovery {
  /** Whether the policies let this login cross workspaces. If not, it finds no tenant's rows. */
  crossesWorkspaces(query: Query): Promise<boolean>;
  /** Gives the owner the marker role. It may do nothing, where the server does not let it. */
  joinBackground(query: Query): Promise<void>;
  /** Puts back the grants that the first version made beside the roles. */
  restoreGrants?(query: Query): Promise<void>;
  /** Makes a dump fail where it would lack the tenants' rows. */
  guardDumps?(query: Query): Promise<void>;
  /** Why the server, as it is set, cannot keep what it is given. */
  findDurabilityFlaw?(query: Query): Promise<string | undefined>;
  /** What an administrator can do where `joinBackground` was not enough. */
  readonly remedy: string;
}

export interface Hints {
  listen(channel: string, onHint: () => void): void;
  /** Starts again on the latest URL. */
  reconnect(): void;
  close(): Promise<void>;
}

/**
 * `transient`: the server undid the work, and it is worth repeating at once. `unavailable`: it may or
 * may not have been done. `refused`: the login was turned away. `outdated`: the schema no longer
 * serves this build.
 */
export type Fault =
  'transient' | 'unavailable' | 'refused' | 'not_migrated' | 'outdated' | 'denied' | 'other';

/** Far under the time that finds a deadlock, so a batch gives way before it can cause one. */
export const BATCH_LOCK_MS = 50;

export interface BatchedCall {
  /** The encoded arguments. */
  values: unknown[];
  /** Of the events that it appends. Empty names the login. */
  actor: string;
}

/** Everything that differs between database servers. */
export interface Dialect {
  /** Also the name of its folder under migrations/. */
  readonly name: 'postgres' | 'mssql';
  connectionOptions(url: string, limits: ConnectionLimits): DataSourceOptions;
  /** One statement that takes the arguments in order. */
  callStatement(routine: Routine): string;
  /** The same, which takes one more argument: the actor of the events that the call appends. */
  attributedStatement(routine: Routine): string;
  /** Names the rows' columns as the routine's description does. */
  runCall(
    runner: QueryRunner,
    routine: Routine,
    statement: string,
    values: unknown[],
  ): Promise<Record<string, unknown>[]>;
  /** One transaction of `size` calls, in order. It fails if it waits `BATCH_LOCK_MS` for a lock. */
  batchStatement(routine: Routine, size: number): string;
  /** Gives each call's rows. */
  runBatch(
    runner: QueryRunner,
    routine: Routine,
    calls: BatchedCall[],
  ): Promise<Record<string, unknown>[][]>;
  enterWorkspace(query: Query, workspaceId: string): Promise<void>;
  classify(error: unknown): Fault;
  rollBack(runner: QueryRunner, cause: unknown): Promise<void>;
  /** Closes a connection that stopped answering, where the driver does not. */
  discard?(connection: unknown): void;
  /** Whether each transaction may get another session, so that no hint can arrive. */
  isBehindPooler?(connection: unknown): boolean;
  /** Missing where the server cannot push, and callers must poll. */
  openHints?(url: () => string): Hints;
  inspectAuthority(query: Query): Promise<Authority>;
  readonly migrating: Migrating;
  readonly administration: Administration;
  readonly recovery: Recovery;
  /** Missing where roles belong to the database, and so to its owner. */
  readonly roleControl?: RoleControl;
}
