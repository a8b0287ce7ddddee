export { ACTOR_TYPES, nameActor, type Actor } from './actor';
export { trailAsCsv } from './csv';
export { auditRoutines, type DownloadEvent } from './routines';
export { keepAdvancingTrails, readTrail, type AuditEvent, type TrailQuery } from './trail';
