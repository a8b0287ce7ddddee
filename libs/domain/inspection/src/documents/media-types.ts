export const PDF = 'application/pdf';
export const RTF = 'application/rtf';
export const ZIP = 'application/zip';
export const JAR = 'application/java-archive';
export const APK = 'application/vnd.android.package-archive';
export const XPI = 'application/x-xpinstall';
export const EMAIL = 'message/rfc822';
export const MBOX = 'application/mbox';
export const TNEF = 'application/vnd.ms-tnef';
export const DOC = 'application/msword';
export const XLS = 'application/vnd.ms-excel';
export const PPT = 'application/vnd.ms-powerpoint';
export const MSG = 'application/vnd.ms-outlook';
export const COMPOUND_FILE = 'application/x-cfb';

export const OPEN_XML = 'application/vnd.openxmlformats-officedocument';
export const OPEN_DOCUMENT = 'application/vnd.oasis.opendocument';

export const isOpenXml = (type: string): boolean =>
  type.startsWith(OPEN_XML) ||
  type.endsWith('.macroenabled.12') ||
  type === 'application/vnd.visio';
