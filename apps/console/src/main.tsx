import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './shell/app';
import { watchForSignInLinks } from './shell/stored-key';
import './styles/index.css';

watchForSignInLinks();

const root = document.getElementById('console');
if (root === null) throw new Error('index.html has no #console.');
createRoot(root).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
