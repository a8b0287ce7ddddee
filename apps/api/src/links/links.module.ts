import { Module } from '@nestjs/common';
import { BodyLimits } from '../http/body-limits';
import { LinkHolderController } from './link-holder.controller';
import { LinkSigner } from './link-signer';
import { LinksController } from './links.controller';
import { PublicUrl } from './public-url';

@Module({
  controllers: [LinksController, LinkHolderController],
  providers: [BodyLimits, LinkSigner, PublicUrl],
})
export class LinksModule {}
