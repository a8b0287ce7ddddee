import type { EventEmitter } from 'node:events';
import { spoilsConnection } from './faults';

/** The driver offers no setting for either guard. Its tests fail if these members change. */
export interface DriverConnection extends EventEmitter {
  messageIo: { tlsNegotiationComplete: boolean };
  sendLogin7Packet(): void;
  /** The pool closes a connection that has this set, and does not lend it again. */
  hasError?: boolean;
}

/** Told to encrypt, the driver still logs in in the clear if the other end says that it cannot. */
export function insistOnTls(connection: DriverConnection): void {
  const logIn = connection.sendLogin7Packet.bind(connection);
  connection.sendLogin7Packet = () => {
    if (!connection.messageIo.tlsNegotiationComplete) {
      throw Object.assign(new Error('The server does not offer TLS'), { code: 'EENCRYPT' });
    }
    logIn();
  };
}

/** Otherwise a busy pool would stay with the old server for good. */
export function retireOnFailover(connection: DriverConnection): void {
  connection.on('errorMessage', ({ number }: { number: number }) => {
    if (spoilsConnection(number)) connection.hasError = true;
  });
}
