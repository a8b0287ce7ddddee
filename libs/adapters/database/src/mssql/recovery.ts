import { BACKGROUND_ROLE, type Recovery } from '../dialect';

const JOIN = `
  DECLARE @statement nvarchar(400) =
    N'ALTER ROLE ${BACKGROUND_ROLE} ADD MEMBER ' + QUOTENAME(USER_NAME());
  EXEC sys.sp_executesql @statement;`;

/** A backup holds every page, and the roles with them. But it may be given a new owner. */
export const recovery: Recovery = {
  async crossesWorkspaces(query) {
    const found = await query(
      `SELECT 1 AS found WHERE IS_ROLEMEMBER(N'${BACKGROUND_ROLE}', ORIGINAL_LOGIN()) = 1`,
    );
    return found.length > 0;
  },

  async joinBackground(query) {
    await query(JOIN);
  },

  remedy: `run: ALTER ROLE ${BACKGROUND_ROLE} ADD MEMBER mailroom_owner.`,
};
