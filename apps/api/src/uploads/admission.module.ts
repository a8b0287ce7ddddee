import { Module } from '@nestjs/common';
import { BodyLimits } from '../http/body-limits';
import { UploadAdmission } from './admission';

/** Uploads by key and by link share one count. */
@Module({ providers: [BodyLimits, UploadAdmission], exports: [BodyLimits, UploadAdmission] })
export class AdmissionModule {}
