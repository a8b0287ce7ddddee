export type * from './api-types';
export type { ClientOptions } from './client';
export type { Source } from './content';
export { MailroomError, type ErrorCode } from './errors';
export { Mailroom, hasVerdict } from './mailroom';
export type { Answer, Input, Item, ListRoute, Route } from './routes';
export type { Progress, UploadOptions } from './upload';
export { verifyWebhook, type Webhook } from './webhooks';
